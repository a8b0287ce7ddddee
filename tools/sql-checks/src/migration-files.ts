import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readScripts } from '@mailroom/database';
import { MIGRATIONS } from '@mailroom/testing';
import type { Source } from './check-tsql';

/** A dialect's scripts in the order in which they are applied, with paths from the checkout. */
export async function migrationFiles(dialect: 'mssql' | 'postgres'): Promise<Source[]> {
  const folder = join(MIGRATIONS, dialect);
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return (await readScripts(folder)).map(({ name, sql }) => ({
    path: `migrations/${dialect}/${paths.find((path) => basename(path) === `${name}.sql`) ?? name}`,
    sql,
  }));
}
