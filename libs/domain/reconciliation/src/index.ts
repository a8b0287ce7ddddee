export { BLOB_CHECKS, QUEUE_CHECKS, SQL_CHECKS, type CheckCode } from './checks';
export { Findings, type Finding } from './findings';
export { reconcileBlobs } from './inventory';
export { readPolicy, type Policy, type Reconciliation } from './policy';
export { reconcile, type Report } from './reconcile';
export { prune } from './prune';
export { reconcileJobs } from './reconcile-jobs';
export { routines as reconciliationRoutines } from './routines';
