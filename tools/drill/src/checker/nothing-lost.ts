import { ENDED, indexBy, type Breach, type History } from './history';

const breach = (rule: string, subject: string): Breach => ({ promise: 1, rule, subject });

/** An upload that was answered 202 is never lost, and reaches a verdict or an operator. */
export function* nothingLost(history: History): Iterable<Breach> {
  const verdictsOf = indexBy(history.verdicts, ({ documentId }) => documentId);
  const downloadsOf = indexBy(history.downloads, ({ documentId }) => documentId);
  const lastChanges = new Map(history.jobChanges.map((change) => [change.jobId, change]));

  for (const { jobId, to } of lastChanges.values()) {
    if (!ENDED.includes(to)) yield breach('a job never ended', jobId);
  }

  for (const { workspaceId, documentId, deleteAskedAt, infected, md5 } of history.uploads) {
    if (deleteAskedAt !== undefined) continue;
    const verdicts = verdictsOf(documentId).sort((a, b) => a.number - b.number);
    if (verdicts[0]?.number !== 1) yield breach('an upload has no verdict', documentId);

    for (const { status, jobId } of verdicts) {
      if (['failed', 'timed_out'].includes(status)) {
        if (lastChanges.get(jobId)?.to === 'needs_attention') continue;
        yield breach('a scan failed, and no operator was called', documentId);
      } else if (!infected && status !== 'clean') {
        yield breach('a harmless file was condemned', documentId);
      }
    }

    if (md5 !== undefined) {
      const stored = history.storedMd5[`${workspaceId}/${String(verdicts[0]?.blobId)}`];
      if (stored !== md5) yield breach("an upload's bytes are not in storage", documentId);
      continue;
    }
    const expected = verdicts.at(-1)?.status === 'clean' ? 200 : 403;
    if (downloadsOf(documentId).find(({ final }) => final)?.status !== expected) {
      yield breach('a download at the end does not match the verdict', documentId);
    }
  }
}
