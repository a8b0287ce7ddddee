import { Database, requireSchema, type RowOf } from '@mailroom/database';
import { listJobKinds } from '@mailroom/startup';
import type { Manifest } from '@mailroom/manifest';
import { requireRoleControl } from '@mailroom/provisioning';
import { errorCode } from '@mailroom/runtime';
import { poisonQueueName, queueName, type StorageScope } from '@mailroom/storage';
import type { Owner } from '../operator/owner';
import { ownerStorage } from '../operator/owner-storage';
import { findUnprovenVerdicts } from '../operator/unproven-verdicts';
import { needs, ok, type Check, type Examiner, type CheckResult } from './check';

type Kind = RowOf<typeof listJobKinds.columns>;

const PROVISION = 'Run `mailroom provision`.';

/** `kinds` is undefined unless the schema could be read. */
export async function checkDatabase(
  examiner: Examiner,
  owner: Owner,
  manifests: Manifest[],
): Promise<{ checks: Check[]; kinds: Kind[] | undefined }> {
  let database: Database | undefined;
  let kinds: Kind[] | undefined;
  const connection = await examiner.check('database', async () => {
    database = await Database.connect(owner.databaseUrl);
    const flaw = await database.dialect.recovery.findDurabilityFlaw?.(database.query);
    return flaw === undefined ? ok('Connected.') : { status: 'warning', detail: flaw };
  });
  const schema = await examiner.check('schema', async () => {
    if (database === undefined) return needs('the database');
    await requireSchema(database);
    kinds = await database.call(listJobKinds, {});
    const known = kinds.map(({ kind }) => kind);
    const absent = manifests
      .flatMap((manifest) => manifest.kinds)
      .find(({ kind }) => !known.includes(kind));
    if (absent === undefined) return ok('New enough for this release, with every job kind.');
    return { status: 'failed', detail: `It lacks the job kind ${absent.kind}.`, remedy: PROVISION };
  });
  const reach = await examiner.check('owner', async () => {
    if (database === undefined) return needs('the database');
    await requireRoleControl(database, { manifests, databaseUrl: owner.databaseUrl });
    if (await database.dialect.recovery.crossesWorkspaces(database.query)) {
      return ok('Sees every workspace.');
    }
    const detail = 'It lacks the role mailroom_background, so it cannot back up or operate.';
    return { status: 'failed', detail, remedy: 'Run `mailroom migrate`.' };
  });
  const verdicts = await examiner.check('verdicts', async () => {
    if (database === undefined || kinds === undefined) return needs('the schema');
    const unproven = await findUnprovenVerdicts(database, owner.directory);
    if (unproven) return { status: 'warning', ...unproven };
    return ok('No file is served on the word of the development engine.');
  });
  // Not awaited: a server that has fallen silent would never let it finish.
  database?.close().catch(() => undefined);
  return { checks: [connection, schema, reach, verdicts], kinds };
}

export function checkContainer(examiner: Examiner, owner: Owner, name: string): Promise<Check> {
  return examiner.check(`container ${name}`, async () => {
    const scope: StorageScope = { type: 'container', name, rights: ['read'] };
    const storage = await ownerStorage(owner, [scope]);
    return storage.probe(scope).then(() => ok('Connected.'), notProvisioned);
  });
}

export function checkQueues(examiner: Examiner, owner: Owner, kind: Kind): Promise<Check> {
  const names = [queueName(kind.kind), poisonQueueName(queueName(kind.kind))];
  return examiner.check(`queue ${queueName(kind.kind)}`, async () => {
    const storage = await ownerStorage(
      owner,
      names.map((name) => ({ type: 'queue', name, rights: ['inspect'] })),
    );
    return Promise.all(names.map((name) => storage.queue(name).depth())).then(
      ([depth = 0, poison = 0]) => judgeQueues(kind, depth, poison),
      notProvisioned,
    );
  });
}

function judgeQueues({ kind, state }: Kind, depth: number, poison: number): CheckResult {
  const detail = `${depth} on the queue, ${poison} on its poison queue; ${kind} is ${state}.`;
  if (state === 'paused') {
    return { status: 'warning', detail, remedy: `Its work waits for \`mailroom resume ${kind}\`.` };
  }
  if (poison === 0) return ok(detail);
  return { status: 'warning', detail, remedy: `See \`mailroom poison show ${kind}\`.` };
}

function notProvisioned(error: unknown): CheckResult {
  if (!['ContainerNotFound', 'QueueNotFound'].includes(errorCode(error) ?? '')) throw error;
  return { status: 'failed', detail: 'Not found in the storage account.', remedy: PROVISION };
}
