import type { Decision } from './decision';
import type { Policy } from './policy';
import type { ReportScope } from './report-grant';

type Staleness =
  'resource_stale' | 'policy_altered' | 'policy_stale' | 'destination_stale' | 'no_longer_allowed';

interface Freshness {
  stale: Staleness | null;
  /** The compatibility rule that it is fresh by, if the snapshot is not exact. */
  compatibilityVersion: number | null;
}

/** Holds a grant's snapshot against a decision made just now. No rule excuses a changed document. */
export function judgeFreshness(
  bound: ReportScope,
  now: Decision,
  rule: Policy['compatibility'],
): Freshness {
  const stale = (why: Staleness): Freshness => ({ stale: why, compatibilityVersion: null });
  const { version, fingerprint } = bound.policy;
  const samePolicy = now.policyVersion === version;
  const sameDestination = now.destinationRevision === bound.destinationRevision;
  const policyAccepted = rule?.policies.some(
    (earlier) => earlier.version === version && earlier.fingerprint === fingerprint,
  );
  const destinationAccepted = rule?.destinations.some(
    ({ id, revision }) =>
      id.toLowerCase() === bound.destinationId && revision === bound.destinationRevision,
  );

  if (now.resourceRevision !== bound.resourceRevision) return stale('resource_stale');
  if (samePolicy && now.policyFingerprint !== fingerprint) return stale('policy_altered');
  if (!samePolicy && !policyAccepted) return stale('policy_stale');
  if (!sameDestination && !destinationAccepted) return stale('destination_stale');
  if (now.outcome !== 'Allowed') return stale('no_longer_allowed');

  const exact = samePolicy && sameDestination;
  return { stale: null, compatibilityVersion: exact ? null : (rule?.version ?? null) };
}
