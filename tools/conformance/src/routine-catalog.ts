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

const GROUPS: Record<string, Routine>[] = [
  auditRoutines,
  automaticRescanRoutines,
  automationRoutines,
  backfillRoutines,
  checkRoutines,
  childRoutines,
  deletionRoutines,
  deliveryRoutines,
  destinationRoutines,
  diagnosisRoutines,
  documentRoutines,
  executionRoutines,
  expiryRoutines,
  inputRoutines,
  keyRoutines,
  keyedRequestRoutines,
  limitRoutines,
  linkRoutines,
  offboardingRoutines,
  outputRoutines,
  platformWebhookRoutines,
  reconciliationRoutines,
  reindexRoutines,
  removalRoutines,
  requestRoutines,
  rescanRoutines,
  restoreRoutines,
  resumableRoutines,
  retentionPolicyRoutines,
  reviewRoutines,
  searchRoutines,
  sweepRoutines,
  uploadPolicyRoutines,
  uploadRoutines,
  workspaceRoutines,
];

/** Every routine that TypeScript calls. A test holds this list against the migrations. */
export const ROUTINES: Routine[] = [
  describeSchema,
  acceptOutputRequest,
  beginEffect,
  beginScan,
  cancelJob,
  claimOutbox,
  claimRoutine,
  completeJob,
  deferJob,
  failJob,
  finalizeOutbox,
  findGoneDocuments,
  findJobs,
  listJobKinds,
  openCleanContent,
  pauseJobKind,
  pollJobs,
  readOutput,
  readText,
  recordHeartbeat,
  recordVerdict,
  registerJobKind,
  renewLease,
  renewOutboxClaim,
  retryJob,
  scheduleRescans,
  takeJobs,
  ...GROUPS.flatMap((group) => Object.values(group)),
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
