import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const MEMORY = '/dev/shm';
// A file's databases take some hundred MB. A container's /dev/shm has only 64 MB by default.
const ROOM_BYTES = 4 * 1024 ** 3;

// Its input ends when Jest does, even if Jest is killed. A server that is stopping may still write.
const REMOVE_AT_END_OF_INPUT = 'read -r _; rm -rf "$0" || { sleep 2; rm -rf "$0"; }';

/**
 * Makes the folder for one run of Jest, and returns what removes it. It is in memory if there is
 * room, since each database is hundreds of files.
 */
export function openRunFolder(): () => Promise<unknown> {
  const space = existsSync(MEMORY) ? statfsSync(MEMORY) : undefined;
  const fits = space !== undefined && space.bavail * space.bsize > ROOM_BYTES;
  const folder = mkdtempSync(join(fits ? MEMORY : tmpdir(), 'mailroom-test-'));
  process.env.MAILROOM_TEST_FOLDER = folder;

  const remover = spawn('/bin/sh', ['-c', REMOVE_AT_END_OF_INPUT, folder], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  return () => {
    remover.stdin.end();
    return once(remover, 'exit');
  };
}

/** Holds what the spec files of this run share. */
export function runFolder(): string {
  const folder = process.env.MAILROOM_TEST_FOLDER;
  if (folder === undefined) throw new Error("Test servers need the checkout's jest.config.cjs.");
  return folder;
}

/** A new folder for a test's servers. It lasts no longer than the run. */
export function scratchFolder(): string {
  return mkdtempSync(join(runFolder(), 'scratch-'));
}
