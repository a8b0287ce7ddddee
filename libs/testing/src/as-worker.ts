import { claimJob, type Claim } from '@mailroom/job-truth';
import { beginScan, commitVerdict, type Verdict } from '@mailroom/scanning';
import type { TestSystem, Uploaded } from './test-system';

type Lease = Extract<Claim, { outcome: 'claimed' }>['lease'];

/** Does a job's work by hand, under its worker's login and a real lease. */
export async function asWorker(
  system: TestSystem,
  kind: string,
  jobId: string,
  work: (lease: Lease) => Promise<unknown>,
): Promise<void> {
  const request = { ...(await system.wakeUp(jobId)), kind, jobId, leaseSeconds: 60, alone: true };
  const claim = await claimJob(await system.as(`${kind}-worker`), request);
  if (claim.outcome !== 'claimed') throw new Error(`The claim was answered ${claim.outcome}.`);
  await work(claim.lease).finally(() => claim.lease.release());
}

/** Records a verdict as the scan-worker would, with no engine. */
export async function giveVerdict(
  system: TestSystem,
  uploaded: Uploaded,
  verdict: Verdict = { status: 'clean' },
): Promise<void> {
  const { etag = '' } = await (await system.blobOf(uploaded)).getProperties();
  const engine = { name: 'test', version: '1', signatureVersion: null };
  await asWorker(system, 'scan', uploaded.jobId, async (lease) => {
    await lease.call(beginScan, {});
    await commitVerdict(lease, { verdict, engine, etag, contentType: null, activeContent: null });
  });
}
