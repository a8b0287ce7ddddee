import { appOf, type Breach, type History } from './history';

const breach = (rule: string, subject: string): Breach => ({ promise: 4, rule, subject });

/** A process can do only its own job. The database and storage refuse the rest. */
export function* ownJobOnly(history: History): Iterable<Breach> {
  const runs = (process: string, kind: string): boolean =>
    history.kindsOf[appOf(process)]?.includes(kind) ?? false;

  for (const { jobId, kind, isStart, by } of history.jobChanges) {
    if (isStart && !runs(by, kind)) yield breach("an app ran another's job", `${jobId} by ${by}`);
  }
  for (const { versionId, status, by } of history.verdicts) {
    if (status === 'clean' && !runs(by, 'scan')) {
      yield breach('a version was made clean by no scanner', `${versionId} by ${by}`);
    }
  }
  for (const { app, action, refused } of history.trespasses) {
    if (!refused) yield breach('credentials allow more than the manifest', `${app} can ${action}`);
  }
}
