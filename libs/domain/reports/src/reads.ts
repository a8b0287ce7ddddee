import {
  defineView,
  findRow,
  listRows,
  type Database,
  type Page,
  type PageRequest,
  type RowOf,
} from '@mailroom/database';
import { GRANT_STATUSES } from '@mailroom/grants';
import { STORED_POLICY } from './routines';

export const REPORT_STATUSES = [
  'Queued',
  'Running',
  'Completed',
  'NotCompleted',
  'NeedsReview',
] as const;

const REPORT = {
  id: 'uuid',
  workspaceId: 'uuid',
  documentId: 'uuid',
  requestedBy: 'text',
  resourceRevision: 'integer',
  reportType: 'text',
  format: 'text',
  destinationId: 'uuid',
  purposeCode: 'text?',
  decisionId: 'uuid',
  correlationId: 'uuid',
  createdAt: 'timestamp',
  status: REPORT_STATUSES,
  grantId: 'uuid',
  grantStatus: GRANT_STATUSES,
  grantReason: 'text?',
  stateVersion: 'integer',
  expiresAt: 'timestamp',
  executionId: 'uuid?',
  reevaluationId: 'uuid?',
  stagingId: 'uuid?',
  artifactId: 'uuid?',
  size: 'integer?',
  sha256: 'text?',
  contentType: 'text?',
  checkJobId: 'uuid?',
  resolution: 'text?',
  deletedAt: 'timestamp?',
  etag: 'text?',
  gateReason: 'text?',
  documentFate: 'text?',
  contentAsOf: 'timestamp?',
} as const;

const DECISION = {
  id: 'uuid',
  workspaceId: 'uuid',
  jobId: 'uuid?',
  stage: 'text',
  outcome: 'text',
  reasonCode: 'text',
  actor: 'text',
  resourceId: 'uuid',
  resourceRevision: 'integer?',
  destinationId: 'uuid',
  destinationRevision: 'integer?',
  intentDigest: 'text',
  intentVersion: 'text',
  policyVersion: 'integer',
  policyFingerprint: 'text',
  compatibilityVersion: 'integer?',
  correlationId: 'uuid',
  createdAt: 'timestamp',
} as const;

const EVENT = {
  id: 'uuid',
  workspaceId: 'uuid',
  grantId: 'uuid',
  number: 'integer',
  event: 'text',
  reason: 'text?',
  actor: 'text',
  stateVersion: 'integer',
  occurredAt: 'timestamp',
} as const;

const POLICY = {
  workspaceId: 'uuid',
  ...STORED_POLICY,
  changedBy: 'text?',
  changedAt: 'timestamp',
} as const;

export type ReportSummary = RowOf<typeof REPORT>;
export type DecisionSummary = RowOf<typeof DECISION>;
export type GrantEvent = RowOf<typeof EVENT>;
export type PolicySummary = RowOf<typeof POLICY>;

const reports = defineView('report_summary', REPORT);
const decisions = defineView('report_decision_summary', DECISION);
const events = defineView('grant_event_summary', EVENT);
const policies = defineView('current_report_policy', POLICY);
export const reportViews = [reports, decisions, events, policies];

interface ReportFilter {
  requestedBy?: string;
  resourceId?: string;
  status?: ReportSummary['status'];
}

interface DecisionFilter {
  resourceId?: string;
  outcome?: string;
}

export function findReport(
  database: Database,
  workspaceId: string,
  id: string,
): Promise<ReportSummary | null> {
  return findRow(database, reports, { workspaceId, id });
}

export function listReports(
  database: Database,
  workspaceId: string,
  { requestedBy, resourceId, status }: ReportFilter,
  page: PageRequest,
): Promise<Page<ReportSummary>> {
  return listRows(
    database,
    reports,
    { workspaceId, requestedBy, documentId: resourceId, status },
    page,
  );
}

export function listDecisions(
  database: Database,
  workspaceId: string,
  { resourceId, outcome }: DecisionFilter,
  page: PageRequest,
): Promise<Page<DecisionSummary>> {
  return listRows(database, decisions, { workspaceId, resourceId, outcome }, page);
}

export function listDecisionsOf(
  database: Database,
  { workspaceId, id: jobId }: Pick<ReportSummary, 'workspaceId' | 'id'>,
): Promise<DecisionSummary[]> {
  return database.read(workspaceId, (manager) =>
    manager
      .createQueryBuilder(decisions, 'decision')
      .where({ workspaceId, jobId })
      .orderBy('decision.createdAt')
      .getMany(),
  );
}

export function listGrantEvents(
  database: Database,
  { workspaceId, grantId }: Pick<ReportSummary, 'workspaceId' | 'grantId'>,
): Promise<GrantEvent[]> {
  return database.read(workspaceId, (manager) =>
    manager
      .createQueryBuilder(events, 'entry')
      .where({ workspaceId, grantId })
      .orderBy('entry.number')
      .getMany(),
  );
}

/** Null once the workspace has been purged. */
export function readPolicy(database: Database, workspaceId: string): Promise<PolicySummary | null> {
  return findRow(database, policies, { workspaceId });
}
