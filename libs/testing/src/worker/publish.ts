import { claimJob, type Claim } from '@mailroom/job-truth';
import { beginScan, commitVerdict, type Verdict } from '@mailroom/scanning';
import type { TestSystem } from '../test-system';
import { contentOf, type Input } from './input';

type Lease = Extract<Claim, { outcome: 'claimed' }>['lease'];

/** Publishes the input's facts through the routines that really do. Returns the document's id. */
export async function publish(system: TestSystem, input: Input): Promise<string> {
  const uploaded = await system.upload(await contentOf(input));
  const { etag = '' } = await (await system.blobOf(uploaded)).getProperties();
  const engine = { name: 'test', version: '1', signatureVersion: null };
  const verdict: Verdict = input.blocked
    ? { status: 'unscannable', reason: 'encrypted' }
    : { status: 'clean' };

  await asWorker(system, 'scan', uploaded.jobId, async (lease) => {
    await lease.call(beginScan, {});
    await commitVerdict(lease, { verdict, engine, etag });
  });
  return uploaded.documentId;
}

async function asWorker(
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
