import { deletionRoutines } from '@mailroom/documents';
import { Storage, blobName } from '@mailroom/storage';
import { JobHandler, type Handler, type Job } from '@mailroom/worker';

@JobHandler('purge')
export class Purge implements Handler<void> {
  constructor(private readonly storage: Storage) {}

  async run({ lease, workspaceId, signal }: Job): Promise<void> {
    for (const { container, blobId } of await lease.callForRows(deletionRoutines.beginPurge, {})) {
      await this.storage.container(container).delete(blobName(workspaceId, blobId), { signal });
    }
  }

  async commit({ lease }: Job): Promise<boolean> {
    return (await lease.call(deletionRoutines.finishPurge, {}))?.held ?? false;
  }
}
