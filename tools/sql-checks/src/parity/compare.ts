import type { Routine } from '@mailroom/database';
import type { EntitySchema } from 'typeorm';
import type { Source } from '../check-tsql';
import { differing, missing, only, type Side } from './traits';
import { inJavaScriptTypes, routineTraits, viewTraits } from './typescript-traits';

/** Files that have no twin, each with its reason. */
const ONE_DIALECT = [
  // SQL Server asks for a lazy commit in the COMMIT itself.
  'migrations/postgres/routines/processes/commit_lazily.sql',
  // SQL Server has no hints, and its apps poll.
  'migrations/postgres/routines/processes/send_hint.sql',
  'migrations/postgres/routines/jobs/hint_work.sql',
  // PostgreSQL takes this lock in one line of find_earlier_request.
  'migrations/mssql/routines/documents/lock_request_key.sql',
  // PostgreSQL formats a time in one call.
  'migrations/mssql/routines/events/iso_time.sql',
  // These serve PostgreSQL's own kind of index.
  ...['find_late_part', 'key_prefix', 'name_keys', 'search_for'].map(
    (name) => `migrations/postgres/routines/search/${name}.sql`,
  ),
];

/** All but what holds the search keys: a tsvector in PostgreSQL, and a row for each in SQL Server. */
const COMPARED = /^(?!column \w+_index\.(keys|word)$|unique key text_index )/;

export function compareFiles(sources: Source[]): string[] {
  const paths = sources.map(({ path }) => path);
  return paths.flatMap((path) => {
    const twin = path.replace(/\/(mssql|postgres)\//, (dialect) =>
      dialect === '/mssql/' ? '/postgres/' : '/mssql/',
    );
    return paths.includes(twin) || ONE_DIALECT.includes(path) ? [] : `${path}: ${twin} is missing.`;
  });
}

export function compareDialects(wholeMssql: Side, wholePostgres: Side): string[] {
  const mssql = only(wholeMssql, COMPARED);
  const postgres = only(wholePostgres, COMPARED);
  // SQL Server may have a further unique key, to cluster a table on.
  const shared = only(mssql, /^(?!unique key)/);
  return [...missing(shared, postgres), ...missing(postgres, mssql), ...differing(mssql, postgres)];
}

/** TypeScript passes every parameter, but need not read every column. */
export function compareCallers(
  dialect: Side,
  routines: Routine[],
  views: EntitySchema[],
): string[] {
  const calls = routineTraits(routines);
  const reads = viewTraits(views);
  return [
    ...missing(calls, dialect),
    ...missing(only(dialect, /^parameter /), calls),
    ...differing(calls, dialect),
    ...missing(reads, dialect),
    ...differing(reads, inJavaScriptTypes(dialect)),
  ];
}

/** The closed sets of words in TypeScript's descriptions and in CHECK constraints. */
export function vocabularyOf(routines: Routine[], { traits }: Side): string[] {
  const fields = routines.flatMap(({ parameters, columns }) => [parameters, columns]);
  return [
    ...fields.flatMap((shape) =>
      Object.values(shape).flatMap((field) => (typeof field === 'string' ? [] : field)),
    ),
    ...traits.flatMap(({ subject }) => /^CHECK word '(.+)'/.exec(subject)?.[1] ?? []),
  ];
}
