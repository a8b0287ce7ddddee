import type { ReportSummary } from './reads';

const REASON_OF = {
  Queued: 'report.pending',
  Running: 'report.pending',
  Completed: 'report.completed',
  NotCompleted: 'report.not-completed',
  NeedsReview: 'report.needs-review',
};
const LAPSED = 'report.authorization-expired-or-stale';

export const PUBLIC_REASONS = [...new Set(Object.values(REASON_OF)), LAPSED];

/** Coarse on purpose: which rule ended a grant is for an admin, in the evidence. */
export function reasonCodeOf({ status, grantStatus }: ReportSummary): string {
  return ['Expired', 'Revoked', 'Superseded'].includes(grantStatus) ? LAPSED : REASON_OF[status];
}
