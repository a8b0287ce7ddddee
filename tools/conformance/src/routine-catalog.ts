import { auditRoutines } from '@mailroom/audit';
import { automationRoutines } from '@mailroom/automation';
import { describeSchema, reindexRoutines, sqlType, type Routine } from '@mailroom/database';
import {
  checkRoutines,
  deliveryRoutines,
  destinationRoutines,
  platformWebhookRoutines,
} from '@mailroom/deliveries';
import {
  acceptOutputRequest,
  deletionRoutines,
  documentRoutines,
  expiryRoutines,
  findGoneDocuments,
  linkRoutines,
  readOutput,
  readText,
  retentionPolicyRoutines,
  resumableRoutines,
  scheduleRescans,
  searchRoutines,
  sweepRoutines,
  uploadPolicyRoutines,
  uploadRoutines,
} from '@mailroom/documents';
import {
  backfillRoutines,
  beginEffect,
  cancelJob,
  claimRoutine,
  completeJob,
  deferJob,
  diagnosisRoutines,
  failJob,
  findJobs,
  pauseJobKind,
  pollJobs,
  retryJob,
  takeJobs,
} from '@mailroom/job-truth';
import { renewLease } from '@mailroom/lease';
import { claimOutbox, finalizeOutbox, renewOutboxClaim } from '@mailroom/outbox';
import { registerJobKind, removalRoutines } from '@mailroom/provisioning';
import { reconciliationRoutines } from '@mailroom/reconciliation';
import { executionRoutines, requestRoutines, reviewRoutines } from '@mailroom/reports';
import { restoreRoutines } from '@mailroom/restore';
import {
  automaticRescanRoutines,
  beginScan,
  recordVerdict,
  rescanRoutines,
} from '@mailroom/scanning';
import { listJobKinds, recordHeartbeat } from '@mailroom/startup';
import { childRoutines, inputRoutines, openCleanContent, outputRoutines } from '@mailroom/worker';
import {
  keyRoutines,
  keyedRequestRoutines,
  limitRoutines,
  offboardingRoutines,
  workspaceRoutines,
} from '@mailroom/workspaces';

/** Every routine that TypeScript calls. A test holds this list against the migrations. */
export const ROUTINES: Routine[] = [
  describeSchema,
  recordHeartbeat,
  listJobKinds,
  registerJobKind,
  claimRoutine,
  renewLease,
  beginEffect,
  failJob,
  completeJob,
  openCleanContent,
  claimOutbox,
  renewOutboxClaim,
  finalizeOutbox,
  beginScan,
  recordVerdict,
  takeJobs,
  pollJobs,
  deferJob,
  cancelJob,
  retryJob,
  findJobs,
  pauseJobKind,
  ...Object.values(auditRoutines),
  ...Object.values(automationRoutines),
  ...Object.values(backfillRoutines),
  ...Object.values(checkRoutines),
  ...Object.values(deliveryRoutines),
  ...Object.values(destinationRoutines),
  ...Object.values(diagnosisRoutines),
  ...Object.values(deletionRoutines),
  ...Object.values(documentRoutines),
  ...Object.values(expiryRoutines),
  ...Object.values(retentionPolicyRoutines),
  ...Object.values(keyRoutines),
  ...Object.values(keyedRequestRoutines),
  ...Object.values(limitRoutines),
  ...Object.values(linkRoutines),
  findGoneDocuments,
  ...Object.values(childRoutines),
  readOutput,
  readText,
  ...Object.values(outputRoutines),
  ...[searchRoutines, reindexRoutines].flatMap((group) => Object.values<Routine>(group)),
  acceptOutputRequest,
  ...Object.values(inputRoutines),
  ...Object.values(platformWebhookRoutines),
  ...Object.values(reconciliationRoutines),
  ...Object.values({ ...executionRoutines, ...requestRoutines, ...reviewRoutines }),
  ...Object.values(removalRoutines),
  ...Object.values(rescanRoutines),
  ...Object.values(automaticRescanRoutines),
  scheduleRescans,
  ...Object.values(restoreRoutines),
  ...Object.values(resumableRoutines),
  ...Object.values(sweepRoutines),
  ...Object.values(uploadPolicyRoutines),
  ...Object.values(uploadRoutines),
  ...Object.values(workspaceRoutines),
  ...Object.values(offboardingRoutines),
];

const PLACEHOLDERS = {
  uuid: '00000000-0000-4000-8000-000000000001',
  text: 'scan',
  integer: 1,
  bigint: 1,
  boolean: false,
  timestamp: new Date(0),
  json: [],
};

/** Well-typed arguments that name nothing. */
export function placeholderArguments({ parameters }: Routine): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(parameters).map(([name, field]) => [
      name,
      typeof field === 'string' ? PLACEHOLDERS[sqlType(field)] : field[0],
    ]),
  );
}
