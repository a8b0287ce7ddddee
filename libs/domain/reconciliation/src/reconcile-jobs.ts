import { poisonQueueName, queueName } from '@mailroom/storage';
import { SQL_CHECKS } from './checks';
import { MAX_SAMPLES, type Findings } from './findings';
import type { Reconciliation } from './policy';
import { routines } from './routines';

const REPAIR_LIMIT = 1000;

interface KindTotals {
  kind: string;
  state: string;
  backlog: number;
  running: number;
  /** Approximate, and null if the queue did not answer. */
  depth: number | null;
  poisonDepth: number | null;
}

export interface JobsReport {
  kinds: KindTotals[];
  redispatched: number;
}

/** Checks jobs, the outbox and the queues, and then repairs. The findings are from before that. */
export async function reconcileJobs(
  context: Reconciliation,
  findings: Findings,
): Promise<JobsReport> {
  const { database, policy, capabilities } = context;
  const kinds = await checkQueues(context, findings);
  await checkSql(context, findings);
  if (!capabilities.includes('repair')) return { kinds, redispatched: 0 };

  const depths = kinds.flatMap(({ kind, depth }) => (depth === null ? [] : [{ kind, depth }]));
  const values = { graceSeconds: policy.graceSeconds, depths, limit: REPAIR_LIMIT };
  const repair = await findings.attempt('repair', () =>
    database.callOne(routines.redispatchJobs, values),
  );
  return { kinds, redispatched: repair?.redispatched ?? 0 };
}

async function checkSql(
  { database, policy, signal }: Reconciliation,
  findings: Findings,
): Promise<void> {
  for (const code of Object.keys(SQL_CHECKS) as (keyof typeof SQL_CHECKS)[]) {
    signal?.throwIfAborted();
    if (code === 'development_verdict' && policy.allowsDevelopmentEngine) continue;
    await findings.attempt(code, async () => {
      const values = { code, graceSeconds: policy.graceSeconds, limit: MAX_SAMPLES };
      const rows = await database.call(routines.findAnomalies, values);
      const samples = rows.map(({ subjectId: id, kind, workspaceId }) => ({
        id,
        ...(kind !== null && { kind }),
        workspaceId,
      }));
      if (rows[0]) findings.add(code, rows[0].total, rows[0].ageSeconds, samples);
    });
  }
}

async function checkQueues(
  { database, storage }: Reconciliation,
  findings: Findings,
): Promise<KindTotals[]> {
  const depthOf = async (queue: string): Promise<number | null> =>
    (await findings.attempt(`depth of ${queue}`, () => storage.queue(queue).depth())) ?? null;

  const kinds = await database.call(routines.measureKinds, {});
  return Promise.all(
    kinds.map(async ({ kind, state, backlog, running, alerts }) => {
      const queue = queueName(kind);
      const poison = poisonQueueName(queueName(kind));
      const [depth, poisonDepth] = await Promise.all([depthOf(queue), depthOf(poison)]);
      // An alert is already reported as its job, and stays on the queue after that is resolved.
      const strays = (poisonDepth ?? 0) - alerts;
      if (strays > 0) findings.add('poison_messages', strays, null, [{ queue: poison }]);
      return { kind, state, backlog, running, depth, poisonDepth };
    }),
  );
}
