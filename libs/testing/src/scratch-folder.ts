import { existsSync, mkdtempSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const MEMORY = '/dev/shm';
// A file's databases take some hundred MB. A container's /dev/shm has only 64 MB by default.
const ROOM_BYTES = 4 * 1024 ** 3;

/** A new folder for test servers, in memory if there is room: each database is hundreds of files. */
export function scratchFolder(): string {
  const space = existsSync(MEMORY) ? statfsSync(MEMORY) : undefined;
  const fits = space !== undefined && space.bavail * space.bsize > ROOM_BYTES;
  return mkdtempSync(join(fits ? MEMORY : tmpdir(), 'mailroom-test-'));
}
