import { join } from 'node:path';
import { ConfigurationError, describeError } from '@mailroom/runtime';
import type { Database } from './database';
import { SCHEMA } from './dialect';
import { readScripts, type Script } from './scripts';

export interface Applied {
  versions: string[];
  routines: string[];
}

type LedgerRow = Pick<Script, 'type' | 'name' | 'checksum'>;

/**
 * Brings the schema up to date, forward only. It is one transaction under a lock, so it is safe to
 * run twice or concurrently, and running apps see all of it or none.
 */
export async function migrate(database: Database, migrationsRoot: string): Promise<Applied> {
  const { name: dialect, migrating } = database.dialect;
  const scripts = await readScripts(join(migrationsRoot, dialect));

  const applied = await database.transaction(async (query) => {
    await migrating.lock(query);
    await migrating.prepare(query);
    const ledger = await query<LedgerRow>(
      `SELECT type, name, checksum FROM ${SCHEMA}.schema_script`,
    );
    const due = scriptsToApply(scripts, ledger);
    for (const { type, name, sql, checksum, grantees } of due) {
      await migrating.run(query, sql).catch((error: unknown) => {
        if (['unavailable', 'transient'].includes(database.dialect.classify(error))) throw error;
        throw new ConfigurationError(
          `The ${type} ${name} failed, and nothing was applied: ${describeError(error)}`,
        );
      });
      await migrating.record(query, [type, name, checksum, grantees.join(',')]);
    }
    return due;
  });

  const names = (type: Script['type']): string[] =>
    applied.filter((script) => script.type === type).map((script) => script.name);
  return { versions: names('version'), routines: names('routine') };
}

function scriptsToApply(scripts: Script[], ledger: LedgerRow[]): Script[] {
  const applied = new Map(ledger.map((row) => [row.name, row]));
  for (const row of ledger) {
    const script = scripts.find(({ name }) => name === row.name);
    if (script === undefined) {
      throw new ConfigurationError(
        `The database has the ${row.type} ${row.name}, which this release does not know. ` +
          'Migrate with the release that added it, or a later one.',
      );
    }
    if (script.type === 'version' && script.checksum !== row.checksum) {
      throw new ConfigurationError(
        `The version ${row.name} was edited after it was applied. Restore it, and put the change ` +
          'in a new version.',
      );
    }
  }
  return scripts.filter((script) => applied.get(script.name)?.checksum !== script.checksum);
}
