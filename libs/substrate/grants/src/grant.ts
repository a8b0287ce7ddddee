/** The SQL routine `move_grant` makes every transition, and a trigger refuses the illegal ones. */
export const GRANT_STATUSES = [
  'Issued',
  'Revoked',
  'Expired',
  'Superseded',
  'Claimed',
  'Completed',
  'FailedNoChange',
  'Reconciling',
  'PartialCompleted',
] as const;

export const GRANT_ISSUER = 'mailroom-api';
/** Names the payload's format too. Another format needs another type. */
export const GRANT_TYPE = 'mailroom-grant-v1+json';
export const GRANT_ALGORITHM = 'Ed25519';

/** Authority for one job to perform one operation, once. */
export interface Grant<Scope> {
  id: string;
  issuer: string;
  /** The one executor that may accept it. */
  audience: string;
  operation: string;
  workspaceId: string;
  jobId: string;
  /** Who asked. The worker never acts as them. */
  actor: string;
  decisionId: string;
  correlationId: string;
  /** In ISO 8601, by the database's clock. */
  expiresAt: string;
  /** Whatever else the operation binds. */
  scope: Scope;
}
