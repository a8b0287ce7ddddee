import { defineRoutine, type Database } from '@mailroom/database';
import { JOB_SUMMARY, type JobStatus, type JobSummary } from './job-reads';

export const findJobs = defineRoutine(
  'find_jobs',
  {
    workspaceId: 'uuid?',
    documentId: 'uuid?',
    kind: 'text?',
    status: 'text?',
    category: 'text?',
    unresolved: 'boolean',
    since: 'timestamp?',
    beforeTime: 'timestamp?',
    beforeId: 'uuid?',
    limit: 'integer',
  },
  JOB_SUMMARY,
);

export interface JobSearch {
  workspaceId?: string;
  documentId?: string;
  kind?: string;
  status?: JobStatus;
  category?: string;
  unresolved?: boolean;
  since?: Date;
  limit?: number;
}

/**
 * The operator's search, across workspaces. It goes from newest to oldest, so it never meets a job
 * that acting on its results has made.
 */
export async function* searchJobs(
  database: Database,
  search: JobSearch,
  batchSize = 500,
): AsyncGenerator<JobSummary> {
  let last: JobSummary | undefined;
  for (let left = search.limit ?? Infinity; left > 0; left -= batchSize) {
    const batch = await database.call(findJobs, {
      workspaceId: search.workspaceId ?? null,
      documentId: search.documentId ?? null,
      kind: search.kind ?? null,
      status: search.status ?? null,
      category: search.category ?? null,
      unresolved: search.unresolved ?? false,
      since: search.since ?? null,
      beforeTime: last?.createdAt ?? null,
      beforeId: last?.id ?? null,
      limit: Math.min(left, batchSize),
    });
    yield* batch;
    if (batch.length < batchSize) return;
    last = batch.at(-1);
  }
}
