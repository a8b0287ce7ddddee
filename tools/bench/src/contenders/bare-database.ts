import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { Database, migrate } from '@mailroom/database';
import { documentViews } from '@mailroom/documents';
import { installationRoot, startAzurite, startPostgres } from '@mailroom/local-services';
import { readManifests } from '@mailroom/manifest';
import { provision } from '@mailroom/provisioning';
import { createWorkspace } from '@mailroom/workspaces';
import type { Plot } from './with-contender';

/** Mailroom's database with no app on it, and a connection under each app's own login. */
export interface BareDatabase {
  workspaceId: string;
  superuser: Database;
  owner: Database;
  api: Database;
  dispatcher: Database;
  scanner: Database;
}

export async function startBareDatabase(plot: Plot, flushDelayMs = 0): Promise<BareDatabase> {
  const { signal, own } = plot;
  const directory = await mkdtemp(join(plot.directory, 'database-'));
  const postgres = await own(
    startPostgres({ directory: join(directory, 'postgres'), signal, flushDelayMs }),
  );
  const azurite = await own(startAzurite({ directory: join(directory, 'azurite'), signal }));
  const connect = async (url = ''): Promise<Database> => {
    const views = Object.values(documentViews);
    const database = await Database.connect(url, { poolSize: 10, views, batches: true });
    await own(Promise.resolve({ stop: () => database.close() }));
    return database;
  };

  const owner = await connect(postgres.ownerUrl);
  await migrate(owner, join(installationRoot(), 'migrations'));
  const { environments } = await provision({
    database: owner,
    databaseUrl: postgres.ownerUrl,
    storageConnectionString: azurite.connectionString,
    manifests: await readManifests(join(installationRoot(), 'dist/apps')),
  });
  await azurite.stop();

  return {
    workspaceId: (await createWorkspace(owner, 'Benchmark')).id,
    superuser: await connect(postgres.superuserUrl.replace(/\/postgres$/, '/mailroom')),
    owner,
    api: await connect(environments.api?.DATABASE_URL),
    dispatcher: await connect(environments.dispatcher?.DATABASE_URL),
    scanner: await connect(environments['scan-worker']?.DATABASE_URL),
  };
}
