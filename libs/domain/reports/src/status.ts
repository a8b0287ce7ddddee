import type { ReportSummary } from './reads';

const REASON_OF = {
  Queued: 'report.pending',
  Running: 'report.pending',
  Completed: 'report.completed',
  NotCompleted: 'report.not-completed',
  NeedsReview: 'report.needs-review',
};
const LAPSED = 'report.authorization-expired-or-stale';
const WITHDRAWN = 'report.no-longer-available';

export const PUBLIC_REASONS = [...new Set(Object.values(REASON_OF)), LAPSED, WITHDRAWN];

export const WITHDRAWALS = {
  document_deleted: 'Its document was deleted, and the report with it.',
  document_expired: 'Its document has expired, and the report with it.',
  content_blocked: 'It quotes a version of its document that has been blocked since.',
};
type Withdrawal = keyof typeof WITHDRAWALS;

/** Why a report that was completed can no longer be downloaded. */
export function withdrawalOf({ status, etag, documentFate }: ReportSummary): Withdrawal | null {
  if (status !== 'Completed' || etag !== null) return null;
  return (documentFate as Withdrawal | null) ?? 'content_blocked';
}

/** Coarse on purpose: which rule ended a grant is for an admin, in the evidence. */
export function reasonCodeOf(report: ReportSummary): string {
  const { status, grantStatus } = report;
  if (withdrawalOf(report) !== null) return WITHDRAWN;
  return ['Expired', 'Revoked', 'Superseded'].includes(grantStatus) ? LAPSED : REASON_OF[status];
}
