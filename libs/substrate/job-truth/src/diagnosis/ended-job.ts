import { causeOf, type Condition } from './condition';
import type { JobTrace } from './routines';

const RULES_NAMED = 3;

type Verdict = Pick<JobTrace, 'versionNumber' | 'securityStatus' | 'reason'>;

export function describeVerdict({ versionNumber, securityStatus, reason }: Verdict): string {
  return `Version ${versionNumber ?? '?'}: ${securityStatus ?? '?'}${reason ? ` (${reason})` : ''}.`;
}

/** How a job that is no longer queued or running ended. */
export function findEnding(job: JobTrace): Condition {
  const name = `The ${job.kind} job`;
  const cause = causeOf(job.lastErrorCategory);

  if (job.retriedAs !== null) {
    return { code: 'retried', summary: `${name} was retried as job ${job.retriedAs}.` };
  }
  if (job.status === 'needs_attention' && job.resolvedAt === null) return findFailure(job);
  if (job.deletedAt !== null) return { code: 'deleted', summary: 'The document was deleted.' };
  if (job.status === 'succeeded') {
    const verdict = job.securityStatus === null ? '' : ` ${describeVerdict(job)}`;
    const skip =
      job.unavailableReason === null ? '' : `, with no output (${job.unavailableReason})`;
    return { code: 'done', summary: `${name} is done${skip}.${verdict}` };
  }
  if (job.status === 'needs_attention') {
    return { code: 'dismissed', summary: `${name} failed: ${cause}. Its alert was dismissed.` };
  }
  if (job.lastErrorCategory === 'outcome_unknown' && job.resolvedAt === null)
    return findFailure(job);
  return { code: 'cancelled', summary: `${name} was cancelled.` };
}

function findUnfinishedRules(automationIds: string[]): Condition {
  const others = automationIds.length - RULES_NAMED;
  const named = automationIds.slice(0, RULES_NAMED).join(', ');
  const rules =
    automationIds.length === 1
      ? `The rule ${named}`
      : `The rules ${named}${others > 0 ? ` and ${others} more` : ''}`;
  const summary = `${rules} took too long to search the text, and did not finish.`;
  return { code: 'rule_unfinished', summary, automationIds };
}

function findFailure(job: JobTrace): Condition {
  const { kind, attempts, maxAttempts, lastErrorCategory, remainder } = job;
  if (lastErrorCategory === 'rule_unfinished' && remainder !== null) {
    return findUnfinishedRules(remainder.split(','));
  }
  const name = `The ${kind} job`;
  const cause = causeOf(lastErrorCategory);
  if (lastErrorCategory === 'outcome_unknown') {
    return { code: 'outcome_unknown', summary: `${name} may or may not have worked: ${cause}.` };
  }
  if (attempts < maxAttempts) {
    return { code: 'failed_permanently', summary: `${name} failed for good: ${cause}.` };
  }
  return {
    code: 'out_of_attempts',
    summary: `${name} is out of attempts (${attempts} of ${maxAttempts}). In the last, ${cause}.`,
  };
}
