import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { BlobServiceClient, type BlockBlobClient } from '@azure/storage-blob';
import { QueueServiceClient, type QueueClient } from '@azure/storage-queue';
import { automationViews } from '@mailroom/automation';
import { Database, migrate } from '@mailroom/database';
import { deliveryViews } from '@mailroom/deliveries';
import { acceptUpload, documentViews, type Upload } from '@mailroom/documents';
import { jobSummaries } from '@mailroom/job-truth';
import { installationRoot } from '@mailroom/local-services';
import { parseManifest, readManifests, type Manifest } from '@mailroom/manifest';
import type { Message } from '@mailroom/outbox';
import { provision, type Credentials, type ProvisionOptions } from '@mailroom/provisioning';
import { reportViews } from '@mailroom/reports';
import { Health, Metrics, Settings, type Environment } from '@mailroom/runtime';
import type { AppContext } from '@mailroom/startup';
import { Storage, UPLOADS_CONTAINER, blobName } from '@mailroom/storage';
import { createWorkspace } from '@mailroom/workspaces';
import type { AzuriteAddress } from './azurite-pool';
import type { DatabaseServer } from './database-server';
import { MIGRATIONS } from './migrated-cluster';
import { RecordedLog } from './recorded-log';
import { Tables } from './tables';

const CORE_APPS = ['api', 'dispatcher', 'purge-worker', 'reconciler', 'scan-worker'];

/** A subscriber with no SQL of its own, as a team's new worker would be. */
export const WORD_COUNT_WORKER = {
  app: 'word-count-worker',
  roles: ['mailroom_content_worker'],
  containers: { uploads: ['read'] },
  kinds: [{ kind: 'word-count', subscribesTo: ['document_version.clean'] }],
};

type Metadata = Pick<Upload, 'name' | 'externalId' | 'tags' | 'fields'>;

export interface Uploaded {
  workspaceId: string;
  documentId: string;
  jobId: string;
}

export interface SystemOptions extends Pick<
  ProvisionOptions,
  | 'maxAttempts'
  | 'ownMaxAttempts'
  | 'dispatchWindow'
  | 'enable'
  | 'disable'
  | 'grant'
  | 'revoke'
  | 'rotate'
  | 'retire'
> {
  /** Manifests to provision beside those of the API, the dispatcher and the scan-worker. */
  workers?: unknown[];
}

/** A migrated and provisioned installation on real servers, with no app running. */
export class TestSystem {
  readonly tables: Tables;
  manifests: Manifest[] = [];
  credentials: Record<string, Credentials> = {};
  private readonly logins = new Map<string, Promise<Database>>();
  private readonly cleanUps: (() => unknown)[] = [];
  private firstWorkspace: Promise<string> | undefined;

  constructor(
    readonly server: DatabaseServer,
    readonly azurite: AzuriteAddress,
    readonly ownerUrl: string,
    readonly owner: Database,
  ) {
    this.tables = new Tables(owner, server);
    this.onClose(() => owner.close());
  }

  async install(options: SystemOptions): Promise<void> {
    await migrate(this.owner, MIGRATIONS);
    await this.provisionApps(options);
  }

  /** The first provisioning, of a database that is migrated already. */
  async provisionApps(options: SystemOptions): Promise<void> {
    const apps = await readManifests(join(installationRoot(), 'apps'));
    const workers = (options.workers ?? []).map(parseManifest);
    this.manifests = [...apps.filter(({ app }) => CORE_APPS.includes(app)), ...workers];
    await this.provision(options);
  }

  async emptyQueues(): Promise<void> {
    for await (const { name } of this.queues().listQueues()) await this.queue(name).clearMessages();
  }

  async provision(options: SystemOptions = {}): Promise<void> {
    ({ environments: this.credentials } = await provision({
      ...options,
      database: this.owner,
      databaseUrl: this.ownerUrl,
      storageConnectionString: this.azurite.connectionString,
      manifests: this.manifests,
      previous: this.credentials,
    }));
  }

  manifest(app: string): Manifest {
    const manifest = this.manifests.find((candidate) => candidate.app === app);
    if (manifest === undefined) throw new Error(`${app} is not installed.`);
    return manifest;
  }

  /** A connection under the app's own login. */
  as(app: string): Promise<Database> {
    return this.connect(this.settings(app).secret('DATABASE_URL'));
  }

  /** Without `batches`, calls that a test races are sure to be transactions of their own. */
  connect(url: string, batches = false): Promise<Database> {
    const key = `${url} ${batches}`;
    const known = this.logins.get(key);
    if (known) return known;
    const views = [
      ...Object.values(documentViews),
      ...automationViews,
      ...Object.values(deliveryViews),
      ...reportViews,
      jobSummaries,
    ];
    const database = Database.connect(url, { poolSize: 10, timeoutMs: 30_000, views, batches });
    this.logins.set(key, database);
    this.onClose(() =>
      database.then(
        (open) => open.close(),
        () => undefined,
      ),
    );
    return database;
  }

  settings(app: string, overrides: Environment = {}): Settings {
    return new Settings({ ...this.credentials[app], ...overrides });
  }

  /** What the app would be given at startup, to run its code in the test's own process. */
  async context(
    app: string,
    overrides: Environment = {},
  ): Promise<AppContext & { log: RecordedLog }> {
    const settings = this.settings(app, overrides);
    const log = new RecordedLog();
    return {
      manifest: this.manifest(app),
      settings,
      log,
      health: new Health(log),
      metrics: new Metrics(),
      storage: new Storage(settings),
      database: await this.connect(settings.secret('DATABASE_URL'), true),
    };
  }

  async createWorkspace(): Promise<string> {
    return (await createWorkspace(this.owner, 'Test')).id;
  }

  /** Stores a document with the API's own credentials. */
  async upload(
    content: string | Buffer = 'one two three',
    workspace?: string,
    metadata?: Metadata,
  ): Promise<Uploaded> {
    const workspaceId = workspace ?? (await (this.firstWorkspace ??= this.createWorkspace()));
    return this.store(content, workspaceId, null, metadata);
  }

  /** Stores a document's next version. */
  uploadVersion({ workspaceId, documentId }: Uploaded, content = 'four five'): Promise<Uploaded> {
    return this.store(content, workspaceId, documentId);
  }

  private async store(
    content: string | Buffer,
    workspaceId: string,
    documentId: string | null,
    metadata: Metadata = { name: 'test file.txt', tags: ['test'] },
  ): Promise<Uploaded> {
    const admission = await acceptUpload(await this.as('api'), new Storage(this.settings('api')), {
      ...metadata,
      workspaceId,
      documentId,
      idempotencyKey: randomUUID(),
      correlationId: randomUUID(),
      content: Readable.from([Buffer.from(content)]),
    });
    if (admission.outcome !== 'accepted' || admission.jobId === null)
      throw new Error(admission.outcome);
    return { workspaceId, documentId: admission.documentId, jobId: admission.jobId };
  }

  /** The message that wakes a job. */
  async wakeUp(jobId: string): Promise<Message> {
    const job = await this.tables.row('job', { id: jobId });
    return {
      v: 1,
      eventId: String(job.event_id),
      eventType: String(job.event_type),
      workspaceId: String(job.workspace_id),
      backgroundJobId: jobId,
    };
  }

  /** A queue under the account's key. */
  queue(name: string): QueueClient {
    return this.queues().getQueueClient(name);
  }

  /** The bodies of up to 32 visible messages. */
  async peek(queue: string): Promise<string[]> {
    const { peekedMessageItems } = await this.queue(queue).peekMessages({ numberOfMessages: 32 });
    return peekedMessageItems.map(({ messageText }) => messageText);
  }

  /** Hidden messages count too. */
  async depth(queue: string): Promise<number | undefined> {
    return (await this.queue(queue).getProperties()).approximateMessagesCount;
  }

  /** A document's only blob, under the account's key. */
  async blobOf({ workspaceId, documentId }: Uploaded): Promise<BlockBlobClient> {
    const { id } = await this.tables.row('blob', { document_id: documentId });
    return BlobServiceClient.fromConnectionString(this.azurite.connectionString)
      .getContainerClient(UPLOADS_CONTAINER)
      .getBlockBlobClient(blobName(workspaceId, String(id)));
  }

  /** Runs at the end of the test, last added first. */
  onClose(cleanUp: () => unknown): void {
    this.cleanUps.unshift(cleanUp);
  }

  async close(): Promise<void> {
    for (const cleanUp of this.cleanUps.splice(0)) await cleanUp();
  }

  private queues(): QueueServiceClient {
    return QueueServiceClient.fromConnectionString(this.azurite.connectionString);
  }
}
