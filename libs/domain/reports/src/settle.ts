import type { Database } from '@mailroom/database';
import type { Storage } from '@mailroom/storage';
import { ArtifactStore } from './artifact-store';
import { reviewRoutines } from './routines';

export type Settlement = 'settled' | 'not_quarantined' | 'settled_otherwise' | 'staging_damaged';

/** The operator's decision on a partial result. SQL goes first, and a second run finishes a cut one. */
export async function settleReport(
  database: Database,
  storage: Storage,
  jobId: string,
  resolution: 'completed' | 'discarded',
): Promise<Settlement> {
  const [report] = await database.call(reviewRoutines.findQuarantined, { jobId });
  if (report === undefined) return 'not_quarantined';
  const store = new ArtifactStore(storage, report.workspaceId);

  if (report.resolution === null) {
    const staged =
      resolution === 'completed'
        ? await store.inspect(report.stagingId, report.sha256, new AbortController().signal)
        : undefined;
    if (staged && staged.found !== 'intact') return 'staging_damaged';

    const values = { ...report, stagingEtag: staged?.etag ?? null };
    const { settled } = await database.callOne(reviewRoutines.settle, values);
    // Completing swaps the two blobs' roles, so the ledger is read again.
    return settled ? settleReport(database, storage, jobId, resolution) : 'settled_otherwise';
  }
  if (report.resolution !== resolution) return 'settled_otherwise';

  await store.delete(report.stagingId);
  if (resolution === 'discarded') await store.delete(report.artifactId);
  return 'settled';
}
