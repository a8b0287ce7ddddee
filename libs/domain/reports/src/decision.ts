import { randomUUID } from 'node:crypto';
import type { BoundIntent } from './intent';
import { policyOf, type Policy } from './policy';
import type { Context } from './routines';

export const DECISION_OUTCOMES = ['Allowed', 'Denied', 'Deferred'] as const;

const OUTCOME_OF = {
  REPORT_GENERATION_ALLOWED: 'Allowed',
  REPORT_CROSS_TENANT_DENIED: 'Denied',
  REPORT_DESTINATION_NOT_APPROVED: 'Denied',
  REPORT_RESTRICTED_RESOURCE_DENIED: 'Denied',
  REPORT_GENERATION_ON_HOLD: 'Deferred',
} as const;

export const REASON_CODES = Object.keys(OUTCOME_OF);
type ReasonCode = keyof typeof OUTCOME_OF;

/** What a policy concluded about one intent. It is evidence, and authorizes nothing by itself. */
export interface Decision {
  id: string;
  outcome: (typeof DECISION_OUTCOMES)[number];
  reasonCode: ReasonCode;
  actor: string;
  resourceId: string;
  resourceRevision: number | null;
  destinationId: string;
  destinationRevision: number | null;
  intentDigest: string;
  intentVersion: string;
  policyRevision: number;
  policyVersion: number;
  policyFingerprint: string;
  compatibilityVersion: number | null;
  correlationId: string;
}

/** The one evaluation, for the request and again for the worker. */
export function decide(
  { resourceId, destinationId, intentDigest, intentVersion }: BoundIntent,
  context: Context,
  { actor, correlationId }: Pick<Decision, 'actor' | 'correlationId'>,
): Decision {
  const policy = policyOf(context);
  const reasonCode = reasonFor(context, policy);
  return {
    id: randomUUID(),
    outcome: OUTCOME_OF[reasonCode],
    reasonCode,
    actor,
    correlationId,
    resourceId,
    destinationId,
    intentDigest,
    intentVersion,
    resourceRevision: context.resourceRevision,
    destinationRevision: context.destinationRevision,
    policyRevision: context.revision,
    policyVersion: policy.version,
    policyFingerprint: policy.fingerprint,
    compatibilityVersion: null,
  };
}

/** What a deferred request waits for. */
export function continuationOf(reasonCode: string): string | null {
  return reasonCode === 'REPORT_GENERATION_ON_HOLD' ? 'report-generation-hold-cleared' : null;
}

function reasonFor({ classification, approved }: Context, policy: Policy): ReasonCode {
  // Row-level security makes another workspace's document and an unknown one look the same.
  if (classification === null) return 'REPORT_CROSS_TENANT_DENIED';
  if (approved !== true) return 'REPORT_DESTINATION_NOT_APPROVED';
  if (policy.deniedClassifications.includes(classification)) {
    return 'REPORT_RESTRICTED_RESOURCE_DENIED';
  }
  return policy.hold ? 'REPORT_GENERATION_ON_HOLD' : 'REPORT_GENERATION_ALLOWED';
}
