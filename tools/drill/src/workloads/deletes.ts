import { indexBy, type Breach } from '../checker/history';
import type { Workload } from './workload';

/** Deletes one upload in 25, in any state. Its bytes must go, or an operator must be called. */
export function deletes(): Workload {
  return {
    isLight: true,

    async act({ api, history }, _upload, random) {
      if (random.below(25) > 0) return;
      const upload = random.pick(history.uploads.slice(-200));
      upload.deleteAskedAt ??= Date.now();
      const path = `/documents/${upload.documentId}`;
      const { status } = await api.insist(upload.workspaceId, 'DELETE', path);
      // 404 follows a delete whose answer was lost.
      if (status !== 204 && status !== 404) throw new Error(`A delete was answered ${status}.`);
      upload.deletedAt ??= Date.now();
    },

    async check({ stack, history }) {
      const container = stack.blobs.getContainerClient('mailroom-uploads');
      const verdictsOf = indexBy(history.verdicts, ({ documentId }) => documentId);
      const purges = history.jobChanges.filter(({ kind }) => kind === 'purge');
      const purgeOf = indexBy(purges, ({ documentId }) => documentId);

      const breaches: Breach[] = [];
      for (const { workspaceId, documentId, deletedAt } of history.uploads) {
        if (deletedAt === undefined) continue;
        if (purgeOf(documentId).at(-1)?.to === 'needs_attention') continue;
        const blobId = verdictsOf(documentId)[0]?.blobId;
        if (!blobId || (await container.getBlobClient(`${workspaceId}/${blobId}`).exists())) {
          breaches.push({ promise: 1, rule: 'a delete was not carried out', subject: documentId });
        }
      }
      return breaches;
    },
  };
}
