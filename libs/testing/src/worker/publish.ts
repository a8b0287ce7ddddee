import { draftText, outputRoutines } from '@mailroom/worker';
import { asWorker, giveVerdict } from '../as-worker';
import type { TestSystem } from '../test-system';
import { contentOf, pagesOf, type Input } from './input';

/** Stands in for the app that extracts text, when the input brings its own. */
export const EXTRACTOR = {
  app: 'test-extraction-worker',
  roles: ['mailroom_extractor'],
  kinds: [{ kind: 'test-extraction', subscribesTo: ['document_version.clean'] }],
};

/** Publishes the input's facts through the routines that really do. Returns the document's id. */
export async function publish(system: TestSystem, input: Input): Promise<string> {
  const uploaded = await system.upload(await contentOf(input));
  const blocked = { status: 'unscannable', reason: 'encrypted' } as const;
  await giveVerdict(system, uploaded, input.blocked ? blocked : undefined);

  const [pages, { documentId }] = [pagesOf(input), uploaded];
  if (pages && !input.blocked) {
    const kind = 'test-extraction';
    const job = await system.tables.row('job', { document_id: documentId, kind });
    await asWorker(system, kind, String(job.id), async (lease) => {
      const draft = await draftText({ lease, signal: lease.signal }, pages);
      return lease.call(outputRoutines.completeWithText, { ...draft, handlerRevision: 1 });
    });
  }
  return documentId;
}
