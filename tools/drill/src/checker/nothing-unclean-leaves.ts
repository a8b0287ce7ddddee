import { appOf, indexBy, type Breach, type History } from './history';

const breach = (rule: string, subject: string): Breach => ({ promise: 2, rule, subject });

/** No byte leaves the system, or reaches any worker but the scanner, unless SQL says `clean`. */
export function* nothingUncleanLeaves(history: History): Iterable<Breach> {
  const clean = history.verdicts.filter(({ status }) => status === 'clean');
  const cleanOfDocument = indexBy(clean, ({ documentId }) => documentId);
  const cleanOfBlob = indexBy(clean, ({ blobId }) => blobId);
  const scansOf = indexBy(history.scans, ({ file }) => file);
  const downloadsOf = indexBy(history.downloads, ({ documentId }) => documentId);

  for (const upload of history.uploads) {
    const { documentId, file, infected, deletedAt = Infinity } = upload;
    const verdicts = cleanOfDocument(documentId);
    for (const { at } of verdicts) {
      if (infected) yield breach('an infected file was called clean', documentId);
      if (!scansOf(file).some(({ passedAt = Infinity }) => passedAt <= at)) {
        yield breach('a file was called clean before clamd had passed it', documentId);
      }
    }

    for (const { status, sha256, askedAt, answeredAt } of downloadsOf(documentId)) {
      if (status !== 200) continue;
      if (!verdicts.some(({ at }) => at <= answeredAt)) {
        yield breach('bytes were served with no clean verdict', documentId);
      }
      if (sha256 !== null && sha256 !== upload.sha256) {
        yield breach('other bytes were served than were uploaded', documentId);
      }
      if (askedAt > deletedAt) yield breach('a deleted document was served', documentId);
    }
  }

  for (const { blobId, at, by } of history.blobReads) {
    if (history.kindsOf[appOf(by)]?.includes('scan')) continue;
    if (!cleanOfBlob(blobId).some((verdict) => verdict.at <= at)) {
      yield breach('a blob was read with no clean verdict', `${blobId} by ${by}`);
    }
  }
}
