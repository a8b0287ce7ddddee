import { claimJob, type Claim } from '@mailroom/job-truth';
import { beginScan, commitVerdict, type Verdict } from '@mailroom/scanning';
import { outputRoutines } from '@mailroom/worker';
import type { TestSystem } from '../test-system';
import { contentOf, pagesOf, type Input } from './input';

type Lease = Extract<Claim, { outcome: 'claimed' }>['lease'];

/** Stands in for the app that extracts text, when the input brings its own. */
export const EXTRACTOR = {
  app: 'test-extraction-worker',
  roles: ['mailroom_extractor'],
  kinds: [{ kind: 'test-extraction', subscribesTo: ['document_version.clean'] }],
};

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

  const [pages, { documentId }] = [pagesOf(input), uploaded];
  if (pages && !input.blocked) {
    const kind = 'test-extraction';
    const job = await system.tables.row('job', { document_id: documentId, kind });
    await asWorker(system, kind, String(job.id), (lease) =>
      lease.call(outputRoutines.completeWithText, { pages, words: [], handlerRevision: 1 }),
    );
  }
  return documentId;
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
