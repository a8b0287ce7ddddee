import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readdir, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { errorCode } from '@mailroom/runtime';

const PREFIX = 'mailroom-scratch-';
// Its standard input closes however this process ends, so a tenant's bytes do not outlast a crash.
const CLEANER = 'read -r _; exec /bin/rm -rf -- "$1"';

/** Lends a private folder, which a sandboxed program may use. It is gone when this settles. */
export async function withScratchFolder<Result>(
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(join(await realpath(tmpdir()), `${PREFIX}${process.pid}-`));
  const cleaner = spawn('/bin/sh', ['-c', CLEANER, 'scratch', folder], {
    env: {},
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  await once(cleaner, 'spawn');
  const cleaned = once(cleaner, 'exit');
  try {
    return await work(folder);
  } finally {
    cleaner.stdin.destroy();
    await cleaned;
  }
}

/** Call it once, at startup. When a whole container is killed, no process is left to clean up. */
export async function removeAbandonedScratchFolders(): Promise<void> {
  for (const name of await readdir(tmpdir())) {
    const owner = name.startsWith(PREFIX) ? parseInt(name.slice(PREFIX.length), 10) : NaN;
    // In a container that has restarted, this process has the id of the one that died.
    if (owner === process.pid || (owner > 0 && hasEnded(owner))) {
      // Another user's folder is not ours to remove.
      await rm(join(tmpdir(), name), { recursive: true, force: true }).catch(() => undefined);
    }
  }
}

function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return errorCode(error) === 'ESRCH';
  }
}
