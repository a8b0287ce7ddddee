import { Findings, type Finding } from './findings';
import { reconcileBlobs, type ContainerTotals } from './inventory';
import type { Reconciliation } from './policy';
import { prune } from './prune';
import { reconcileJobs, type JobsReport } from './reconcile-jobs';

export interface Report extends JobsReport {
  healthy: boolean;
  findings: Finding[];
  errors: Findings['errors'];
  containers: ContainerTotals[];
  /** Jobs. */
  pruned: number;
  prunedEvents: number;
}

/** Everything, once. Repair comes first, so that no slow or failed listing holds it up. */
export async function reconcile(context: Reconciliation, containers: string[]): Promise<Report> {
  const findings = new Findings();
  const jobs = await reconcileJobs(context, findings);
  const pruned = context.capabilities.includes('retention')
    ? await findings.attempt('retention', () => prune(context))
    : undefined;
  const totals = await reconcileBlobs(context, containers, findings);

  const { items, errors } = findings;
  const healthy = items.length === 0 && errors.length === 0;
  return {
    healthy,
    findings: items,
    errors,
    ...jobs,
    containers: totals,
    pruned: pruned?.jobs ?? 0,
    prunedEvents: pruned?.events ?? 0,
  };
}
