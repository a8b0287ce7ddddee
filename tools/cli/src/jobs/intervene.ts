import { randomUUID } from 'node:crypto';
import type { Database } from '@mailroom/database';
import {
  cancelJob,
  describeRefusal,
  diagnosisRoutines,
  retryJob,
  searchJobs,
  type JobAction,
  type JobStatus,
  type JobSummary,
} from '@mailroom/job-truth';
import { ConfigurationError } from '@mailroom/runtime';
import { EXIT_BLOCKED } from '../exit-codes';
import { withOwnerDatabase } from '../operator/owner';
import { print, say } from '../terminal';
import { hasFilter, searchOf, type FilterOptions } from './filter';

export interface InterventionOptions extends FilterOptions {
  dryRun?: boolean;
}

interface Result {
  outcome: string;
  retriedAs?: string | null;
}

interface Action {
  /** What a filter that names no status acts on. */
  status: JobStatus;
  apply(database: Database, key: { workspaceId: string; jobId: string }): Promise<Result>;
}

const ACTIONS: Record<JobAction, Action> = {
  retry: {
    status: 'needs_attention',
    async apply(database, key) {
      const request = { ...key, correlationId: randomUUID() };
      const { outcome, jobId } = await database.callOne(retryJob, request);
      return { outcome, retriedAs: jobId };
    },
  },
  cancel: { status: 'queued', apply: (database, key) => database.callOne(cancelJob, key) },
};
const DONE = ['retried', 'already_retried', 'cancelled', 'dismissed', 'matched'];

/** Each job is its own transaction and its own line, so an interrupted run can just be repeated. */
export async function intervene(
  name: JobAction,
  ids: string[],
  options: InterventionOptions,
): Promise<void> {
  const hasIds = ids.length > 0;
  if (hasIds === hasFilter(options)) {
    throw new ConfigurationError('Give either job ids, or a filter such as --kind or --status.');
  }
  const action = ACTIONS[name];
  const tally = new Map<string, number>();

  await withOwnerDatabase(options, async (database) => {
    const search = { ...(await searchOf(database, options)), unresolved: true };
    const jobs = hasIds
      ? await findEach(database, ids)
      : searchJobs(database, { ...search, status: search.status ?? action.status });

    for await (const { id, workspaceId } of jobs) {
      const result: Result = options.dryRun
        ? { outcome: 'matched' }
        : await action.apply(database, { workspaceId, jobId: id });
      print(options.json ? JSON.stringify({ id, ...result }) : `${id}  ${describe(result)}`);
      tally.set(result.outcome, (tally.get(result.outcome) ?? 0) + 1);
      if (!DONE.includes(result.outcome)) process.exitCode = EXIT_BLOCKED;
    }
  });
  if (!hasIds) {
    const counts = [...tally].map(([outcome, count]) => `${count} ${outcome}`);
    say(counts.join(', ') || `No ${options.status ?? action.status} job matches.`);
  }
}

/** Before any is changed, so that a mistyped id changes none. */
async function findEach(database: Database, ids: string[]): Promise<JobSummary[]> {
  const jobs = [];
  for (const id of new Set(ids)) {
    const [job] = await database.call(diagnosisRoutines.traceId, { id, limit: 1 });
    if (job?.id !== id) throw new ConfigurationError(`No job has the id ${id}.`);
    jobs.push(job);
  }
  return jobs;
}

function describe({ outcome, retriedAs }: Result): string {
  if (!DONE.includes(outcome)) return `refused: ${describeRefusal(outcome)}`;
  return retriedAs ? `${outcome.replace('_', ' ')} as ${retriedAs}` : outcome;
}
