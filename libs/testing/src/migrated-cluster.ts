import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Database, migrate } from '@mailroom/database';
import { CachedFolder, installationRoot, startPostgres } from '@mailroom/local-services';
import { runFolder } from './run-folder';

export const MIGRATIONS = join(installationRoot(), 'migrations');

/** The migrated database, which tests copy and never connect to. */
export const TEMPLATE = 'migrated';

/** Fills a directory for `startPostgres`. The first call of a run does the initdb and migration. */
export async function copyMigratedCluster(directory: string): Promise<void> {
  const cluster = new CachedFolder('cluster', runFolder());
  const draft = cluster.draft();
  if (draft !== undefined) {
    const postgres = await startPostgres({ directory: draft, durable: false });
    await makeTemplate(postgres.ownerUrl).finally(() => postgres.stop());
    cluster.keep(draft);
  }

  mkdirSync(directory, { recursive: true });
  // Node's own copy would not keep the files' owner.
  execFileSync('cp', ['-pR', `${cluster.path}/.`, directory]);
}

export async function migrateAt(ownerUrl: string): Promise<string> {
  const owner = await Database.connect(ownerUrl);
  await migrate(owner, MIGRATIONS).finally(() => owner.close());
  return ownerUrl;
}

async function makeTemplate(ownerUrl: string): Promise<void> {
  const owner = await Database.connect(ownerUrl);
  await owner.query(`CREATE DATABASE ${TEMPLATE}`).finally(() => owner.close());
  await migrateAt(new URL(`/${TEMPLATE}`, ownerUrl).href);
}
