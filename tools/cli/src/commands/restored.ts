import { existsSync } from 'node:fs';
import { requireSchema } from '@mailroom/database';
import {
  checkBlobs,
  restoreRoutines,
  protectOrphans,
  type BlobReport,
  type DamagedBlob,
  type ProtectedOrphan,
} from '@mailroom/restore';
import { Settings } from '@mailroom/runtime';
import type { Command } from 'commander';
import { EXIT_BLOCKED } from '../exit-codes';
import {
  findOwner,
  operatorCommand,
  withDatabase,
  type OperatorOptions,
  type Owner,
} from '../operator/owner';
import { ownerContainers, ownerStorage } from '../operator/owner-storage';
import { DEFAULT_DATA_DIRECTORY, DataDirectory } from '../stack/data-directory';
import { findHolder } from '../stack/directory-lock';
import { withServices } from '../stack/with-services';
import { report, say, showStatus, type Lines } from '../terminal';

interface Restored extends BlobReport {
  settled: Record<string, number>;
  shielded: ProtectedOrphan[];
}

export function addRestored(program: Command): void {
  operatorCommand(program, 'restored')
    .description('after a restore and before the apps start: make the database and blobs agree')
    .action(async (options: OperatorOptions) => {
      const stopped = stoppedStack(options);
      const result = await (stopped ? withServices(stopped, restore) : restoreLive(options));
      report(options, result, describe(result));
      if (result.missing.length + result.different.length > 0) process.exitCode = EXIT_BLOCKED;
    });
}

function stoppedStack({ dataDir }: OperatorOptions): DataDirectory | undefined {
  if (dataDir === undefined && new Settings().names().includes('DATABASE_URL')) return undefined;
  const directory = new DataDirectory(dataDir ?? DEFAULT_DATA_DIRECTORY);
  if (!existsSync(directory.serviceFolder('postgres'))) return undefined;
  // An archive may have dropped the empty folder of locks.
  return existsSync(directory.locks) && findHolder(directory) ? undefined : directory;
}

function restoreLive(options: OperatorOptions): Promise<Restored> {
  const owner = findOwner(options);
  if (owner.directory) say('The apps are running. Next time, run this before `mailroom up`.');
  return restore(owner);
}

async function restore(owner: Owner): Promise<Restored> {
  const onProgress = (checked: number): void => {
    if (process.stderr.isTTY) showStatus(`Checked ${checked} blobs`);
  };

  return withDatabase(owner.databaseUrl, async (database) => {
    await requireSchema(database);
    // Hashing can take hours, so what prevents harm comes first.
    const changes = await database.call(restoreRoutines.settle, {});
    const containers = await ownerContainers(owner, database);
    const storage = await ownerStorage(
      owner,
      containers.map((name) => ({ type: 'container', name, rights: ['read', 'list'] })),
    );
    const shielded = await protectOrphans(database, storage, containers);
    return {
      ...(await checkBlobs(database, storage, { onProgress })),
      shielded,
      settled: Object.fromEntries(changes.map(({ change, total }) => [change, total])),
    };
  });
}

function describe(result: Restored): Lines {
  const { checked, renewed, missing, different, archived, shielded, settled } = result;
  const isPaused = Boolean(settled.kinds_paused);
  const lines = (state: string, blobs: DamagedBlob[]): string[] =>
    blobs.map((blob) => `${state}  ${blob.container}/${blob.name}  document ${blob.documentId}`);
  const damaged = [...lines('missing  ', missing), ...lines('different', different)];
  const totals = {
    blobs_checked: checked,
    etags_renewed: renewed,
    blobs_missing: missing.length,
    blobs_different: different.length,
    blobs_shielded: shielded.length,
    ...settled,
  };
  return [
    ...shielded.map(
      (blob) =>
        `shielded   ${blob.container}/${blob.name}  written ${blob.writtenAt.toISOString()}`,
    ),
    ...damaged,
    ...lines('archived ', archived),
    ...Object.entries(totals).map(([name, total]) => `${name.replaceAll('_', ' ')}: ${total}`),
    archived.length > 0 &&
      'Archived blobs cannot be checked. Run this again once they are rehydrated.',
    shielded.length > 0 &&
      'The database does not know the shielded blobs. They stay until `mailroom shields lift`.',
    isPaused && 'Deliveries are paused: open work may make again one that a receiver has acted on.',
    isPaused && 'Cancel the jobs of any that it has, then run `mailroom resume delivery`.',
    damaged.length > 0
      ? 'Missing and different blobs are never served. Restore them and run this again, or delete their documents.'
      : 'The apps may start.',
  ];
}
