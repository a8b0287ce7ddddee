import type { Grant } from '@mailroom/grants';
import type { BoundIntent } from './intent';

export const OPERATION = 'report.generate';
export const AUDIENCE = 'background-report-executor';

/** The intent, and the snapshot on which it was allowed. */
export interface ReportScope extends BoundIntent {
  resourceRevision: number;
  destinationRevision: number;
  policy: { id: string; version: number; fingerprint: string };
}

export type ReportGrant = Grant<ReportScope>;
