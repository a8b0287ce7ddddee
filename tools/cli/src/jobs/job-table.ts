import type { JobSummary } from '@mailroom/job-truth';
import { columns } from '../columns';

export function jobTable(jobs: JobSummary[], indent = ''): string[] {
  const rows = jobs.map((job) => [
    job.id,
    job.kind,
    job.resolvedAt ? `${job.status} (resolved)` : job.status,
    `${job.attempts}/${job.maxAttempts}`,
    job.createdAt.toISOString(),
    job.lastErrorCategory ?? '',
  ]);
  return columns([['JOB', 'KIND', 'STATUS', 'ATTEMPTS', 'CREATED', 'LAST ERROR'], ...rows], indent);
}
