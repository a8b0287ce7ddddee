import { ENDED, indexBy, type Breach, type History, type JobChange } from './history';

const breach = (rule: string, subject: string): Breach => ({ promise: 3, rule, subject });

/** A job runs at least once, commits at most one outcome, and starts at most `max_attempts` times. */
export function* oneOutcome(history: History): Iterable<Breach> {
  const changesOf = indexBy(history.jobChanges, ({ jobId }) => jobId);
  for (const jobId of new Set(history.jobChanges.map((change) => change.jobId))) {
    for (const rule of brokenRules(changesOf(jobId), history.maxAttempts)) {
      yield breach(rule, jobId);
    }
  }

  const verdictsOf = indexBy(history.verdicts, ({ versionId }) => versionId);
  for (const { versionId } of history.verdicts) {
    if (verdictsOf(versionId).length > 1) yield breach('a version got a second verdict', versionId);
  }

  // The wire is a second witness: it would show work that SQL never counted.
  const starts = history.jobChanges.filter(({ kind, isStart }) => kind === 'scan' && isStart);
  const startsOf = indexBy(starts, ({ documentId }) => documentId);
  const scansOf = indexBy(history.scans, ({ file }) => file);
  for (const { file, documentId } of history.uploads) {
    if (scansOf(file).length > startsOf(documentId).length) {
      yield breach('a file was scanned more often than its jobs started', documentId);
    }
  }
}

function* brokenRules(changes: JobChange[], maxAttempts: number): Iterable<string> {
  let starts = 0;
  let ended = false;
  let holder: string | undefined;

  for (const { to, isStart, leaseUntil, askedAt, at, by } of changes) {
    if (ended) yield 'a job changed after its outcome';
    ended ||= ENDED.includes(to);

    // A statement may wait for a lock, so a lease that runs out meanwhile counts neither way.
    const isLeased = leaseUntil !== null && at < leaseUntil;
    const isUnleased = leaseUntil === null || askedAt > leaseUntil;
    if (isStart) {
      if (isLeased) yield 'a job started under a live lease';
      if (++starts > maxAttempts) yield 'a job started past its ceiling';
      holder = by;
    } else if (to === 'succeeded' ? isUnleased || by !== holder : isLeased && by !== holder) {
      if (to !== 'cancelled') yield 'an attempt was ended without its lease';
    }
    if (to === 'needs_attention' && starts === 0) yield 'a job was given up without a start';
  }
}
