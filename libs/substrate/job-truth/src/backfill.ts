import { defineRoutine, type Database, type RowOf } from '@mailroom/database';
import { ConfigurationError } from '@mailroom/runtime';

export const backfillRoutines = {
  describeKind: defineRoutine(
    'describe_job_kind',
    { kind: 'text' },
    {
      state: ['enabled', 'paused', 'disabled'],
      output: 'text?',
      handlerRevision: 'integer?',
      onRequest: 'boolean',
      onFacts: 'boolean',
    },
  ),
  batch: defineRoutine(
    'backfill_documents',
    {
      kind: 'text',
      workspaceId: 'uuid?',
      revision: 'integer?',
      isLive: 'boolean',
      dryRun: 'boolean',
      correlationId: 'uuid',
      after: 'uuid?',
      limit: 'integer',
      all: 'boolean',
    },
    { lastId: 'uuid?', started: 'integer', busy: 'integer', failed: 'integer' },
  ),
};

interface BackfillRequest {
  kind: string;
  workspaceId: string | null;
  /** Also replace the outputs of an earlier revision of the handler. */
  outdated: boolean;
  /** Request a kind that runs on request for every upload, though nobody has asked for it. */
  all: boolean;
  firesRules: boolean;
  dryRun: boolean;
  correlationId: string;
  /** Documents in one transaction. */
  batchSize: number;
}

/** Counts of versions. */
interface Backfill {
  started: number;
  busy: number;
  failed: number;
  /** What `outdated` was measured against. */
  revision: number | null;
}

type Batch = RowOf<typeof backfillRoutines.batch.columns>;

/** Only makes jobs, so it can stop anywhere, and a repeat starts just what is still missing. */
export async function backfill(database: Database, request: BackfillRequest): Promise<Backfill> {
  const revision = await revisionToReach(database, request);
  const totals = { started: 0, busy: 0, failed: 0, revision };
  let after: string | null = null;
  do {
    const values = { ...request, revision, isLive: request.firesRules, limit: request.batchSize };
    const batch: Batch = await database.callOne(backfillRoutines.batch, { ...values, after });
    for (const count of ['started', 'busy', 'failed'] as const) totals[count] += batch[count];
    after = batch.lastId;
  } while (after !== null);
  return totals;
}

async function revisionToReach(
  database: Database,
  { kind, outdated, all }: BackfillRequest,
): Promise<number | null> {
  const [known] = await database.call(backfillRoutines.describeKind, { kind });
  if (!known?.output) {
    throw new ConfigurationError(`${kind} jobs keep no output, so there is nothing to backfill.`);
  }
  if (known.state === 'disabled') {
    throw new ConfigurationError(
      `${kind} jobs are disabled. \`mailroom provision --enable ${kind}\` enables them.`,
    );
  }
  if (all && !known.onRequest) {
    throw new ConfigurationError(`${kind} does not run on request, so leave out --all.`);
  }
  if (known.onRequest && !known.onFacts && !all && !outdated) {
    throw new ConfigurationError(
      `${kind} runs only on request. --outdated renews the outputs that were requested, and --all ` +
        'runs it on every upload.',
    );
  }
  if (outdated && known.handlerRevision === null) {
    throw new ConfigurationError(
      `No ${kind} worker has started yet, so its revision is not known. Start one first.`,
    );
  }
  return outdated ? known.handlerRevision : null;
}
