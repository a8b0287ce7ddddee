import { randomInt, randomUUID } from 'node:crypto';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import {
  identify,
  isRunning,
  readJsonFile,
  writePrivateFile,
  type ProcessIdentity,
} from '@mailroom/local-services';
import { ConfigurationError } from '@mailroom/runtime';
import type { DataDirectory } from './data-directory';

const TRIES = 5;

/**
 * Takes the directory for this process, and returns the function that gives it up.
 *
 * Each contender writes its own claim and then looks for others, so two can never both miss each
 * other. With a single lock file, two that both found it stale could both replace it.
 */
export async function lockDirectory(directory: DataDirectory): Promise<() => void> {
  const claim = join(directory.locks, `${randomUUID()}.json`);
  const release = (): void => rmSync(claim, { force: true });
  for (let tries = 1; ; tries++) {
    writePrivateFile(claim, JSON.stringify(identify(process.pid)));
    const rival = findHolder(directory, claim);
    if (rival === undefined) return release;
    release();
    if (tries === TRIES) {
      throw new ConfigurationError(
        `${directory.root} is in use by another \`mailroom up\` (pid ${rival.pid}). ` +
          'Stop that one, choose another --data-dir, or send it files with `mailroom upload`.',
      );
    }
    // The rival may only have been contending, and have stepped back too.
    await delay(randomInt(10, 100));
  }
}

/** The live process, if any, that holds the directory. Claims of dead ones are removed. */
export function findHolder(
  directory: DataDirectory,
  ownClaim?: string,
): ProcessIdentity | undefined {
  for (const claim of readdirSync(directory.locks).map((name) => join(directory.locks, name))) {
    if (claim === ownClaim || !claim.endsWith('.json')) continue;
    const holder = readJsonFile(claim) as ProcessIdentity | undefined;
    if (holder === undefined) continue;
    if (isRunning(holder)) return holder;
    rmSync(claim, { force: true });
  }
  return undefined;
}
