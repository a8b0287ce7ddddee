import type { RowOf } from '@mailroom/database';
import { OPERATION, type ReportGrant, type executionRoutines } from '@mailroom/reports';
import type { Job } from '@mailroom/worker';

type StoredJob = RowOf<typeof executionRoutines.open.columns>;

/** A valid grant that has been copied to another job is not that job's. */
export function isGrantOfJob(grant: ReportGrant, job: Job, stored: StoredJob): boolean {
  return (
    grant.jobId === job.id &&
    grant.id === stored.grantId &&
    grant.decisionId === stored.decisionId &&
    grant.actor === stored.requestedBy &&
    grant.correlationId === stored.correlationId
  );
}

/** Where the stored job asks for something other than what the grant allows, if anywhere. */
export function scopeMismatch(
  { operation, workspaceId, scope }: ReportGrant,
  job: Job,
  stored: StoredJob,
): string | undefined {
  const differs = (...names: (keyof typeof scope & keyof StoredJob)[]): boolean =>
    names.some((name) => scope[name] !== stored[name]);

  if (operation !== OPERATION || stored.operation !== OPERATION) return 'operation_mismatch';
  if (workspaceId !== job.workspaceId) return 'tenant_mismatch';
  if (differs('resourceId', 'resourceRevision')) return 'resource_mismatch';
  if (differs('destinationId')) return 'destination_mismatch';
  if (differs('intentDigest', 'intentVersion', 'reportType', 'format', 'purposeCode')) {
    return 'intent_mismatch';
  }
  return undefined;
}
