import type { Condition } from './condition';
import type { JobTrace } from './routines';

/**
 * What became of a report whose job has ended. Its grant knows, and the job may not: one that was
 * given up can still have published. Undefined if the job's own ending says more.
 */
export function findReportEnding(job: JobTrace): Condition | undefined {
  const { grantStatus, resolution } = job;
  if (grantStatus === null || job.deletedAt !== null) return undefined;

  if (grantStatus === 'Completed' || resolution === 'completed') {
    return { code: 'done', summary: 'The report was completed.' };
  }
  if (grantStatus === 'Reconciling') {
    const summary = 'The report may or may not have been published. A check of storage settles it.';
    return { code: 'report_reconciling', summary };
  }
  if (grantStatus === 'PartialCompleted' && resolution === null) {
    const summary = 'The stored report is not the one that was made, so it is not served.';
    return { code: 'report_needs_review', summary };
  }
  if (job.status === 'needs_attention' && job.resolvedAt === null) return undefined;
  return { code: 'report_not_made', summary: `There is no report: ${whyNot(grantStatus)}.` };
}

// Coarse, because a member may read it. Which rule ended a grant is in the admin's evidence.
function whyNot(grantStatus: string): string {
  if (['Expired', 'Revoked', 'Superseded'].includes(grantStatus)) {
    return 'its grant expired, was revoked or went stale before it was used';
  }
  return grantStatus === 'PartialCompleted'
    ? 'an operator discarded it'
    : 'its job ended, and published nothing';
}
