import { Catalog } from './catalog';
import { checkHouseRules } from './house-rules';
import type { Parser } from './parser';
import { Batch, type Run } from './walk/scope';
import { checkCall } from './walk/functions';
import { checkQuery } from './walk/queries';
import { checkStatements, checkText } from './walk/statements';

export interface Source {
  /** A file, or a description of the code that generates the statement. */
  path: string;
  sql: string;
  /** How many of `@0`, `@1` and so on the driver binds. */
  bound?: number;
}

export interface Checked {
  catalog: Catalog;
  /** Each as `path:line: cause`. */
  problems: string[];
}

/** Plays the sources in order, as a server would. `called` names the procedures that apps call. */
export function checkTsql(parser: Parser, sources: Source[], called: string[] = []): Checked {
  const run: Run = {
    parser,
    catalog: new Catalog(),
    problems: new Set(),
    later: [],
    nested: { checkText, checkStatements, checkQuery, checkCall },
  };
  parser.preload(sources.flatMap(({ sql }) => batchesOf(sql)));

  for (const { path, sql, bound = 0 } of sources) {
    let linesBefore = 0;
    for (const text of batchesOf(sql)) {
      const offset = linesBefore;
      const batch = new Batch(run, ({ line }) => `${path}:${offset + Math.max(line, 1)}`);
      for (let index = 0; index < bound; index += 1) batch.variables.set(`@${index}`, {});
      checkText(batch, text);
      linesBefore += text.split('\n').length - 1;
    }
  }
  for (const checkBody of run.later) checkBody();
  const problems = [...run.problems, ...checkHouseRules(run.catalog, called)];
  return { catalog: run.catalog, problems };
}

/** Split as the migrator splits them. */
export function batchesOf(sql: string): string[] {
  return sql.split(/^GO$/m);
}
