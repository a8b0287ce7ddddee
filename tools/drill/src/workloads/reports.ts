import type { Interceptor, Link } from '@mailroom/testing/fault-proxy';
import { checkReports, type ReportRecord } from './report-check';
import type { Workload } from './workload';

const STORE = { name: 'Drill: reports', type: 'workspace-store' };
const WRITE = /^PUT \/\w+\/mailroom-reports\/[\w-]+(?:\/|%2F)([\w-]+)/;

/** A report takes two writes, so the first of these strikes an artifact and the next a staged copy. */
const isFatal = (writes: number): boolean => writes % 100 === 4 || writes % 100 === 7;

/** One upload in four asks for a report on a recent one, and one such report in six is revoked. */
export function reports(): Workload {
  const stores = new Map<string, string>();
  const record: ReportRecord = { accepted: [], revoked: [], created: [] };
  return {
    async prepare({ stack, api }) {
      for (const { id } of stack.everyWorkspace) {
        stores.set(id, await api.create(id, '/destinations', STORE));
      }
      for (const worker of stack.replicas.filter(({ app }) => app === 'report-worker')) {
        const strike = (blobId: string): boolean => {
          record.created.push(blobId);
          return isFatal(record.created.length) && worker.signal('SIGKILL');
        };
        worker.taps.blobs.add(onCreated(strike));
      }
    },

    async act({ api, history }, _upload, random) {
      if (random.below(4) > 0) return;
      const upload = random.pick(history.uploads.slice(-200));
      const { workspaceId, documentId } = upload;
      const { status, text } = await api.insist(workspaceId, 'POST', '/reports/generate', {
        resourceId: documentId,
        reportType: 'case-summary',
        format: random.pick(['pdf', 'csv']),
        destinationId: stores.get(workspaceId),
        purposeCode: 'drill',
      });
      if (status === 404 && upload.deleteAskedAt !== undefined) return;
      if (status !== 202) throw new Error(`A report was answered ${status}: ${text}`);
      const { jobId } = JSON.parse(text) as { jobId: string };
      record.accepted.push(jobId);

      if (random.below(6) > 0) return;
      const revocation = await api.insist(workspaceId, 'POST', `/reports/${jobId}/revoke`);
      if (revocation.status === 200) record.revoked.push(jobId);
    },

    check: (scene) => checkReports(scene, record),
  };
}

/** Calls back for each blob that storage has created. If told to, it swallows the answer. */
function onCreated(swallows: (blobId: string) => boolean): Interceptor {
  const writing = new WeakMap<Link, string>();
  return (chunk, from, link) => {
    const head = chunk.toString('latin1', 0, 200);
    const blobId = from === 'client' ? WRITE.exec(head)?.[1] : writing.get(link);
    if (blobId === undefined) return 'pass';
    if (from === 'client') {
      writing.set(link, blobId);
      return 'pass';
    }
    writing.delete(link);
    return head.startsWith('HTTP/1.1 201') && swallows(blobId) ? 'cut' : 'pass';
  };
}
