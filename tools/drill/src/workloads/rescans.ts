import { indexBy, type Upload } from '../checker/history';
import type { Workload } from './workload';

/** Rescans one upload in 25, in any state. Each that is accepted adds exactly one verdict. */
export function rescans(): Workload {
  const accepted: Upload[] = [];
  return {
    isLight: true,

    async act({ api, history }, _upload, random) {
      if (random.below(25) > 0) return;
      const upload = random.pick(history.uploads.slice(-200));
      const path = `/documents/${upload.documentId}/rescan`;
      if ((await api.insist(upload.workspaceId, 'POST', path)).status === 202)
        accepted.push(upload);
    },

    check({ history }) {
      const verdictsOf = indexBy(history.verdicts, ({ documentId }) => documentId);
      const rescansOf = indexBy(accepted, ({ documentId }) => documentId);
      return history.uploads
        .filter(({ deleteAskedAt }) => deleteAskedAt === undefined)
        .map(({ documentId }) => documentId)
        .filter((id) => verdictsOf(id).length !== 1 + rescansOf(id).length)
        .map((subject) => ({ promise: 1, rule: 'verdicts and rescans do not add up', subject }));
    },
  };
}
