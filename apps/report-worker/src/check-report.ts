import { ArtifactStore, executionRoutines as routines, type BlobState } from '@mailroom/reports';
import { Storage } from '@mailroom/storage';
import { JobHandler, type Handler, type Job } from '@mailroom/worker';

/** Settles a publication that is in doubt, by holding storage against the ledger. It never publishes. */
@JobHandler('report-check')
export class CheckReport implements Handler<BlobState> {
  constructor(private readonly storage: Storage) {}

  async run({ lease, workspaceId, signal }: Job): Promise<BlobState> {
    const { stagingId, artifactId, sha256 } = await lease.callOne(routines.openCheck, {});
    const store = new ArtifactStore(this.storage, workspaceId);
    const finding = await store.inspect(artifactId, sha256, signal);
    // Beside a partial result, the staged copy is what an operator can complete it from.
    if (finding.found !== 'different') await store.delete(stagingId);
    return finding;
  }

  async commit({ lease }: Job, finding: BlobState): Promise<boolean> {
    return (await lease.call(routines.reconcile, finding))?.held ?? false;
  }
}
