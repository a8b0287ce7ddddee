import { setTimeout } from 'node:timers/promises';
import type { Database } from '@mailroom/database';
import { ConfigurationError } from '@mailroom/runtime';
import type { Storage } from '@mailroom/storage';
import { offboardingRoutines, workspaceRoutines, type Workspace } from '@mailroom/workspaces';
import { showStatus } from '../terminal';

export async function awaitPurge(database: Database, workspaceId: string): Promise<Workspace> {
  for (;;) {
    const workspace = await database.callOne(workspaceRoutines.find, { workspaceId });
    if (workspace.purgedAt !== null) return workspace;

    const left = await database.callOne(offboardingRoutines.countRemains, { workspaceId });
    if (left.stalled) {
      throw new ConfigurationError(
        'The purge was given up. See `mailroom jobs list --kind purge` for why, then run this again.',
      );
    }
    if (process.stderr.isTTY) showStatus(`Left: ${left.blobs} blobs, ${left.jobs} jobs`);
    await setTimeout(1000);
  }
}

/** Blobs that no row ever named, such as a refused upload's. purge-worker may not list to find them. */
export async function deleteStrays(
  storage: Storage,
  containers: string[],
  workspaceId: string,
): Promise<number> {
  let deleted = 0;
  for (const container of containers.map((name) => storage.container(name))) {
    for await (const page of container.list({ prefix: `${workspaceId}/` })) {
      for (const { name } of page) if (await container.delete(name)) deleted++;
    }
  }
  return deleted;
}
