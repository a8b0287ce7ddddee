import { migrate } from '@mailroom/database';
import { unlessAborted } from '@mailroom/runtime';
import { migrationsFolder } from '../operator/installation';
import { withDatabase, type Owner } from '../operator/owner';
import { say } from '../terminal';
import type { DataDirectory } from './data-directory';
import { lockDirectory } from './directory-lock';
import { abortOnInterruption } from './interruption';
import { stopLeftovers } from './leftovers';
import { startServices } from './services';
import { Supervisor } from './supervisor';

/** Runs a stopped stack's database and storage, with no app, for as long as `use` takes. */
export async function withServices<Result>(
  directory: DataDirectory,
  use: (owner: Owner) => Promise<Result>,
): Promise<Result> {
  directory.create();
  const unlock = await lockDirectory(directory);
  const ending = abortOnInterruption(new Error('Interrupted. It is safe to run this again.'));

  const supervisor = new Supervisor(ending.signal, () => Promise.resolve());
  try {
    await stopLeftovers(directory);
    say(`Starting the database and storage in ${directory.root}, with no apps.`);
    const { owner } = await startServices(supervisor, directory, undefined);
    await withDatabase(owner.databaseUrl, (database) => migrate(database, migrationsFolder()));
    const storageConnectionString = (): string => owner.storageConnectionString;
    const work = use({ ...owner, storageConnectionString, directory });
    return await unlessAborted(work, ending.signal);
  } finally {
    await supervisor.stopAll();
    unlock();
  }
}
