import type { Database, Page, PageRequest, RowOf } from '@mailroom/database';
import { causeOf } from './condition';
import { describeVerdict } from './ended-job';
import { diagnosisRoutines } from './routines';

type Entry = RowOf<typeof diagnosisRoutines.readTimeline.columns>;

export interface TimelineEvent {
  /** Its place in its document's timeline, from 1. */
  number: number;
  at: Date;
  type: Entry['type'];
  jobId: string;
  kind: string;
  version: number | null;
  /** The attempt that started or ended here. */
  attempt: number | null;
  errorCategory: string | null;
  /** Null for an attempt's start, which is told by its job or by whoever ended it. */
  actor: string | null;
  summary: string;
}

const FAILURES: Entry['type'][] = ['attempt_failed', 'needs_attention', 'cancelled'];

/** Oldest first. A null document names the workspace's jobs that have none. */
export async function readTimeline(
  database: Database,
  { workspaceId, documentId }: { workspaceId: string; documentId: string | null },
  { limit, after = 0 }: PageRequest<number>,
): Promise<Page<TimelineEvent>> {
  const values = { workspaceId, documentId, after, limit: limit + 1 };
  const entries = await database.call(diagnosisRoutines.readTimeline, values);
  return { rows: entries.slice(0, limit).map(eventOf), more: entries.length > limit };
}

function eventOf(entry: Entry): TimelineEvent {
  const { number, occurredAt: at, type, jobId, kind, version, attempt, code, actor } = entry;
  return {
    number,
    at,
    type,
    jobId,
    kind,
    version,
    attempt,
    errorCategory: FAILURES.includes(type) ? code : null,
    actor: type === 'started' ? null : actor,
    summary: summarize(entry),
  };
}

function summarize(entry: Entry): string {
  const { type, action, kind, version, attempt, maxAttempts, code, reason } = entry;
  const job = `The ${kind} job`;
  // The ceiling goes when the job ages out.
  const ordinal = `Attempt ${attempt ?? '?'}${maxAttempts === null ? '' : ` of ${maxAttempts}`}`;
  switch (type) {
    case 'stored':
      return `Version ${version ?? '?'} was ${action === 'document.uploaded' ? 'stored' : 'made by a rescan'}.`;
    case 'queued':
      return `${job} was queued${code === 'retry' ? ', as a retry' : ''}.`;
    case 'dispatched':
      return `${job} was sent to its queue.`;
    case 'started':
      return `${ordinal} started.`;
    case 'deferred':
      return `${job} was put off (${code ?? '?'}), and spent no attempt.`;
    case 'attempt_failed':
      return `${ordinal} failed: ${causeOf(code)}.`;
    case 'succeeded':
      return `${job} succeeded.`;
    case 'needs_attention':
      return `${job} was given up: ${causeOf(code)}.`;
    case 'cancelled':
      return `${job} was cancelled.`;
    case 'verdict':
      if (action === 'document.rescanned') {
        return `Version ${version ?? '?'} was scanned again by ${reason ?? '?'}: ${code ?? '?'}. Nothing changed.`;
      }
      return describeVerdict({ versionNumber: version, securityStatus: code, reason });
    case 'resolved':
      return 'Its alert was resolved.';
  }
}
