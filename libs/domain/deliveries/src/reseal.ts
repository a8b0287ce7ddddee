import type { Database } from '@mailroom/database';
import { destinationRoutines } from './routines';
import type { SecretBox } from './secret-box';

/** Moves every stored secret to the newest key, as the owner, and says how many it moved. */
export async function resealSecrets(database: Database, box: SecretBox): Promise<number> {
  for (let moved = 0; ;) {
    const batch = { keyId: box.newestKeyId, limit: 200 };
    const stale = await database.call(destinationRoutines.listStaleSecrets, batch);
    if (stale.length === 0) return moved;

    for (const { id, sealedSecret: before } of stale) {
      const after = box.seal(box.open(before, id), id);
      await database.call(destinationRoutines.reseal, { id, before, after });
    }
    moved += stale.length;
  }
}
