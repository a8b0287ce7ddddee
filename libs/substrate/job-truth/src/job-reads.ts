import {
  defineView,
  findRow,
  listRows,
  type Database,
  type Page,
  type PageRequest,
  type RowOf,
} from '@mailroom/database';

export const JOB_STATUSES = [
  'queued',
  'running',
  'succeeded',
  'needs_attention',
  'cancelled',
] as const;
export type JobStatus = (typeof JOB_STATUSES)[number];

export const JOB_SUMMARY = {
  id: 'uuid',
  workspaceId: 'uuid',
  kind: 'text',
  documentId: 'uuid?',
  versionId: 'uuid?',
  correlationId: 'uuid',
  status: JOB_STATUSES,
  attempts: 'integer',
  maxAttempts: 'integer',
  lastErrorCategory: 'text?',
  retryOf: 'uuid?',
  createdAt: 'timestamp',
  startedAt: 'timestamp?',
  finishedAt: 'timestamp?',
  resolvedAt: 'timestamp?',
  dueAt: 'timestamp',
  /** Set from a deferral until the next claim. */
  deferReason: 'text?',
} as const;

export type JobSummary = RowOf<typeof JOB_SUMMARY>;
export const jobSummaries = defineView('job_summary', JOB_SUMMARY);

interface JobFilter {
  status?: JobStatus;
  kind?: string;
  documentId?: string;
}

export function findJob(
  database: Database,
  workspaceId: string,
  id: string,
): Promise<JobSummary | null> {
  return findRow(database, jobSummaries, { workspaceId, id });
}

export function listJobs(
  database: Database,
  workspaceId: string,
  { status, kind, documentId }: JobFilter,
  page: PageRequest,
): Promise<Page<JobSummary>> {
  return listRows(database, jobSummaries, { workspaceId, status, kind, documentId }, page);
}
