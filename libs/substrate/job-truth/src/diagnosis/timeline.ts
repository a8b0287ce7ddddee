import { describeVerdict } from './ended-job';
import { causeOf } from './finding';
import type { JobTrace } from './routines';

export const EVENT_TYPES = [
  'stored',
  'queued',
  'dispatched',
  'started',
  'succeeded',
  'needs_attention',
  'cancelled',
  'verdict',
  'resolved',
] as const;

export interface TimelineEvent {
  at: Date;
  type: (typeof EVENT_TYPES)[number];
  jobId: string;
  kind: string;
  version: number | null;
  summary: string;
}

/** Oldest first, given jobs in that order. SQL keeps only a job's latest send and attempt. */
export function timelineOf(jobs: JobTrace[]): TimelineEvent[] {
  return jobs.flatMap(eventsOf).sort((a, b) => a.at.getTime() - b.at.getTime());
}

function eventsOf(job: JobTrace): TimelineEvent[] {
  const { id: jobId, kind, versionNumber: version, status, startedAt, finishedAt } = job;
  const events: TimelineEvent[] = [];
  const add = (at: Date | null, type: TimelineEvent['type'], summary: string): void => {
    if (at !== null) events.push({ at, type, jobId, kind, version, summary });
  };
  const givesVerdict = job.versionJobId === jobId;

  if (givesVerdict) {
    const how = job.versionOrigin === 'rescan' ? 'was made by a rescan' : 'was stored';
    add(job.createdAt, 'stored', `Version ${version ?? '?'} ${how}.`);
  }
  add(job.createdAt, 'queued', `The ${kind} job was queued${job.retryOf ? ', as a retry' : ''}.`);
  add(dispatchTime(job), 'dispatched', `The ${kind} job was sent to its queue.`);
  const before =
    job.attempts > 1 && ['running', 'succeeded'].includes(status)
      ? ` In the one before, ${causeOf(job.lastErrorCategory)}.`
      : '';
  add(startedAt, 'started', `Attempt ${job.attempts} of ${job.maxAttempts} started.${before}`);

  if (status === 'needs_attention') {
    add(finishedAt, status, `The ${kind} job was given up: ${causeOf(job.lastErrorCategory)}.`);
    add(job.resolvedAt, 'resolved', 'Its alert was resolved.');
  }
  if (status === 'cancelled') add(finishedAt, status, `The ${kind} job was cancelled.`);
  if (status === 'succeeded') add(finishedAt, status, `The ${kind} job succeeded.`);
  if (givesVerdict) add(finishedAt, 'verdict', describeVerdict(job));
  return events;
}

/** A quick worker claims the job before the dispatcher records the send, which is then dropped. */
function dispatchTime({ dispatchedAt, startedAt }: JobTrace): Date | null {
  return dispatchedAt ?? startedAt;
}
