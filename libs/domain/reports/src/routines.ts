import { defineRoutine, type RowOf } from '@mailroom/database';
import { LEASE_KEY } from '@mailroom/lease';

const REPORT_KEY = { workspaceId: 'uuid', jobId: 'uuid' } as const;
const HELD = { held: 'boolean' } as const;

export const STORED_POLICY = {
  revision: 'integer',
  version: 'integer',
  rules: 'text',
  compatibilityVersion: 'integer',
  compatibility: 'text?',
} as const;

const CONTEXT = {
  readAt: 'timestamp',
  resourceRevision: 'integer?',
  classification: 'text?',
  destinationRevision: 'integer?',
  approved: 'boolean?',
  ...STORED_POLICY,
} as const;

/** What is true now, by the host's own records. */
export type Context = RowOf<typeof CONTEXT>;

/** The API's. */
export const requestRoutines = {
  readContext: defineRoutine(
    'read_report_context',
    { workspaceId: 'uuid', resourceId: 'uuid', destinationId: 'uuid' },
    CONTEXT,
  ),
  decline: defineRoutine('decline_report', { workspaceId: 'uuid', decision: 'json' }, {}),
  accept: defineRoutine(
    'accept_report',
    {
      ...REPORT_KEY,
      resourceId: 'uuid',
      decisionId: 'uuid',
      decision: 'json',
      reportType: 'text',
      format: 'text',
      purposeCode: 'text',
      grantId: 'uuid',
      signed: 'text',
      expiresAt: 'timestamp',
    },
    { accepted: 'boolean' },
  ),
  revoke: defineRoutine('revoke_report', { ...REPORT_KEY, actor: 'text' }, { revoked: 'boolean' }),
  savePolicy: defineRoutine(
    'save_report_policy',
    { workspaceId: 'uuid', ...STORED_POLICY, changedBy: 'text' },
    { saved: 'boolean' },
  ),
};

/** report-worker's. */
export const executionRoutines = {
  open: defineRoutine('open_report', LEASE_KEY, {
    readAt: 'timestamp',
    operation: 'text',
    resourceId: 'uuid?',
    correlationId: 'uuid',
    grantId: 'uuid?',
    signed: 'text?',
    decisionId: 'uuid?',
    requestedBy: 'text?',
    resourceRevision: 'integer?',
    reportType: 'text?',
    format: 'text?',
    destinationId: 'uuid?',
    purposeCode: 'text?',
    intentDigest: 'text?',
    intentVersion: 'text?',
  }),
  rebuildContext: defineRoutine('rebuild_report_context', LEASE_KEY, CONTEXT),
  recordReevaluation: defineRoutine(
    'record_reevaluation',
    { ...LEASE_KEY, decision: 'json' },
    HELD,
  ),
  claim: defineRoutine(
    'claim_report',
    { ...LEASE_KEY, decisionId: 'uuid' },
    {
      outcome: ['claimed', 'grant_expired', 'policy_stale', 'replayed'],
      executionId: 'uuid?',
      stagingId: 'uuid?',
      artifactId: 'uuid?',
    },
  ),
  readData: defineRoutine('read_report_data', LEASE_KEY, { summary: 'text?' }),
  beginPublication: defineRoutine(
    'begin_publication',
    { ...LEASE_KEY, size: 'integer', sha256: 'text', contentType: 'text' },
    { outcome: ['begun', 'resource_stale', 'destination_stale'] },
  ),
  complete: defineRoutine('complete_report', { ...LEASE_KEY, etag: 'text' }, HELD),
  refuse: defineRoutine('refuse_report', { ...LEASE_KEY, reason: 'text' }, HELD),
  openCheck: defineRoutine('open_report_check', LEASE_KEY, {
    stagingId: 'uuid',
    artifactId: 'uuid',
    sha256: 'text?',
  }),
  reconcile: defineRoutine(
    'reconcile_report',
    { ...LEASE_KEY, found: 'text', etag: 'text?' },
    HELD,
  ),
};

/** The operator's. */
export const reviewRoutines = {
  findQuarantined: defineRoutine(
    'find_quarantined_reports',
    { jobId: 'uuid?' },
    {
      jobId: 'uuid',
      workspaceId: 'uuid',
      documentId: 'uuid',
      stagingId: 'uuid',
      artifactId: 'uuid',
      sha256: 'text?',
      resolution: 'text?',
      since: 'timestamp',
    },
  ),
  settle: defineRoutine(
    'settle_report',
    { ...REPORT_KEY, stagingEtag: 'text?' },
    { settled: 'boolean' },
  ),
};
