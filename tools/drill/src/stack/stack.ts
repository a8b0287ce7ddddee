import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { BlobServiceClient } from '@azure/storage-blob';
import { QueueServiceClient, type QueueClient } from '@azure/storage-queue';
import { Database, migrate } from '@mailroom/database';
import * as local from '@mailroom/local-services';
import { readManifests, type Manifest } from '@mailroom/manifest';
import { provision, type Credentials } from '@mailroom/provisioning';
import { createKey, createWorkspace } from '@mailroom/workspaces';
import { Client } from 'pg';
import type { Plan } from '../plan';
import { declineOutputsIn } from './plain-workspaces';
import { plantBugs } from './plants';
import { preloading } from './preloading';
import { Replica } from './replica';
import { Tap, type Server } from './tap';

// Short, so that a drill of minutes holds many recoveries.
const SETTINGS = {
  HOST: '127.0.0.1',
  // After a crash, each job that was in flight runs alone.
  WORKER_CONCURRENCY: '3',
  JOB_BACKOFF_SECONDS: '1',
  RECONCILE_GRACE_SECONDS: '4',
  RECONCILE_INTERVAL_SECONDS: '15',
};
/** Every connection is slow again after each restart of the database. */
const SMALL_POOL = { DATABASE_POOL_SIZE: '4' };
const WORKSPACES = ['North', 'South', 'West'];

interface Workspace {
  id: string;
  adminKey: string;
}

/** Real servers, and every built app behind taps of its own. Call `stop` however it ends. */
export class Stack {
  postgres!: local.LocalPostgres;
  pooler: local.LocalPgBouncer | undefined;
  azurite!: local.LocalAzurite;
  clamd!: local.LocalClamd;
  manifests: Manifest[] = [];
  credentials: Record<string, Credentials> = {};
  readonly apiUrls: string[] = [];
  readonly workspaces: Workspace[] = [];
  /** With `--features-every`, for the uploads that are only scanned. */
  readonly plainWorkspaces: Workspace[] = [];
  readonly replicas: Replica[] = [];
  private readonly cleanUps: (() => Promise<void>)[] = [];

  constructor(
    private readonly folder: string,
    readonly plan: Plan,
  ) {}

  get scanners(): Replica[] {
    return this.replicas.filter(({ app }) => app === 'scan-worker');
  }

  get everyWorkspace(): Workspace[] {
    return [...this.workspaces, ...this.plainWorkspaces];
  }

  /** The app's replicas that may be killed. */
  mortals(app: string): Replica[] {
    return this.replicas.filter((replica) => replica.app === app && !replica.isSpared);
  }

  get kinds(): string[] {
    return this.manifests.flatMap(({ kinds }) => kinds.map(({ kind }) => kind));
  }

  get blobs(): BlobServiceClient {
    return BlobServiceClient.fromConnectionString(this.azurite.connectionString);
  }

  queue(name: string): QueueClient {
    const service = QueueServiceClient.fromConnectionString(this.azurite.connectionString);
    return service.getQueueClient(`mailroom-${name}`);
  }

  taps(...servers: Server[]): Tap[] {
    return this.replicas.flatMap(({ taps }) => servers.map((server) => taps[server]));
  }

  /** On a connection of its own. By default as the superuser, who sees every workspace. */
  async sql<Row extends object>(text: string, url?: string): Promise<Row[]> {
    const client = new Client(url ?? new URL('/mailroom', this.postgres.superuserUrl).href);
    client.on('error', () => undefined);
    try {
      await client.connect();
      return (await client.query<Row>(text)).rows;
    } finally {
      await client.end();
    }
  }

  /** Copies the product, so that bugs can be planted in it and a rebuild cannot disturb it. */
  async copyProduct(): Promise<void> {
    const root = local.installationRoot();
    cpSync(join(root, 'dist', 'apps'), this.at('apps'), { recursive: true });
    cpSync(join(root, 'migrations'), this.at('migrations'), { recursive: true });
    plantBugs(this.folder, this.plan.plants);
    this.manifests = await readManifests(this.at('apps'));
  }

  async install(): Promise<void> {
    this.clamd = this.keep(await local.startClamd({ directory: this.at('clamd') }));
    this.azurite = this.keep(
      await local.startAzurite({
        directory: this.at('azurite'),
        nodeOptions: preloading('tune-azurite'),
      }),
    );
    this.postgres = this.keep(await local.startPostgres({ directory: this.at('postgres') }));
    if (this.plan.pooler) {
      const { superuserUrl } = this.postgres;
      this.pooler = this.keep(
        await local.startPgBouncer({ directory: this.at('pooler'), superuserUrl }),
      );
    }

    const databaseUrl = this.pooler?.reroute(this.postgres.ownerUrl) ?? this.postgres.ownerUrl;
    const database = await Database.connect(databaseUrl);
    try {
      await migrate(database, this.at('migrations'));
      ({ environments: this.credentials } = await provision({
        database,
        databaseUrl,
        storageConnectionString: this.azurite.connectionString,
        manifests: this.manifests,
        maxAttempts: this.plan.maxAttempts,
        grant: this.manifests.flatMap(({ optional }) => ('repair' in optional ? ['repair'] : [])),
      }));
      for (const name of WORKSPACES) {
        this.workspaces.push(await addWorkspace(database, name));
        if (this.plan.featuresEvery === 1) continue;
        this.plainWorkspaces.push(await addWorkspace(database, `Plain ${name}`));
      }
      if (this.plainWorkspaces.length > 0) {
        await this.sql(declineOutputsIn(this.plainWorkspaces), this.postgres.ownerUrl);
      }
    } finally {
      await database.close();
    }
  }

  async startApps(settings: Record<string, string>): Promise<void> {
    const shared = {
      ...SETTINGS,
      ...settings,
      JOB_LEASE_SECONDS: String(this.plan.leaseSeconds),
      WORKER_DIRECT_CLAIMS: String(!this.plan.queueOnly),
    };
    for (const { app } of this.manifests) {
      await this.launch(app, 1, shared);
      // There is always a second scan-worker, to take over the first one's jobs.
      if (this.plan.memory || app === 'scan-worker') await this.launch(app, 2, shared);
    }
    await Promise.all(this.replicas.map((replica) => replica.ready()));
  }

  async stop(): Promise<void> {
    await Promise.all(this.replicas.map((replica) => replica.stop()));
    for (const cleanUp of this.cleanUps.splice(0).reverse()) await cleanUp();
  }

  private async launch(app: string, number: number, shared: Credentials): Promise<void> {
    const taps = {
      database: await Tap.to((this.pooler ?? this.postgres).port),
      blobs: await Tap.to(this.azurite.blobPort),
      queues: await Tap.to(this.azurite.queuePort),
      scanner: await Tap.to(this.clamd.port),
    };
    this.cleanUps.push(...Object.values(taps).map((tap) => () => tap.close()));
    const addresses = Object.entries({ ...this.credentials[app], CLAMD_URL: this.clamd.url }).map(
      ([setting, url]): [string, string] => [
        setting,
        Object.values(taps).reduce((address, tap) => tap.reroute(address), url),
      ],
    );
    const name = `${app}#${number}`;
    const port = await local.freePort();
    if (app === 'api') this.apiUrls.push(`http://127.0.0.1:${port}`);
    const env = {
      ...shared,
      ...this.sizeOf(app),
      PORT: String(port),
      ...Object.fromEntries(addresses),
      OPERATIONS_PORT: String(await local.freePort()),
      // It tells the audit triggers which process made a change.
      PGAPPNAME: name,
    };
    const isSpared = this.plan.memory && number === 2;
    this.replicas.push(new Replica(app, name, isSpared, taps, this.folder, env));
  }

  private sizeOf(app: string): Credentials {
    if (app === 'api') return {};
    // Its scans must keep up with plain uploads while the other scan-worker is down.
    const isBusy = app === 'scan-worker' && this.plainWorkspaces.length > 0;
    return isBusy ? { WORKER_CONCURRENCY: '8' } : SMALL_POOL;
  }

  private at(name: string): string {
    return join(this.folder, name);
  }

  private keep<Service extends local.LocalService>(service: Service): Service {
    this.cleanUps.push(() => service.stop());
    return service;
  }
}

async function addWorkspace(database: Database, name: string): Promise<Workspace> {
  const { id } = await createWorkspace(database, name);
  const { key } = await createKey(database, { role: 'admin', workspaceId: id });
  return { id, adminKey: key };
}
