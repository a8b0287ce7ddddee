import { basename } from 'node:path';
import type { Catalog } from '../catalog';
import type { Source } from '../check-tsql';
import { descendants, dotted, text, type Node } from '../tree';
import { literalsIn } from './postgres-traits';
import { bare } from './traits';

interface Words {
  /** Every word that could name another routine. */
  mentions: string[];
  literals: string[];
}

const WORD = /^(?!mailroom\.)[a-z][a-z_.]+$/i;
/** Functions whose string arguments are SQL Server's words, not Mailroom's. */
const ENGINE_FUNCTION = /^(APPLOCK_\w+|FORMAT|HASHBYTES|IS_\w+|\w*PROPERTY\w*|STRING_ESCAPE)$/i;
/** Whether to send a hint is a question for PostgreSQL alone. */
const HINT = /\bIF [^;]+ THEN\s+PERFORM (send_hint|hint_work)\([^;]+;\s+END IF;/g;

/**
 * Twin routines use the same outcomes, statuses and reasons, counting those of what they call.
 * PostgreSQL's text has literals of its own engine too, so a plain word there counts only if it is
 * in `vocabulary`.
 */
export function compareWords(catalog: Catalog, postgres: Source[], vocabulary: string[]): string[] {
  const twins = new Map(
    postgres
      .filter(({ path }) => path.includes('/routines/'))
      .map(({ path, sql }) => [basename(path, '.sql'), sql.replace(HINT, '')]),
  );
  const inMssql = new Map(
    [...catalog.definitions].map(([name, definition]) => [bare(name), wordsOfTree(definition)]),
  );
  const inPostgres = new Map([...twins].map(([name, sql]) => [name, wordsOfText(sql)]));

  return [...twins.keys()].flatMap((name) => {
    const { at } =
      catalog.routines.get(`mailroom.${name}`) ?? catalog.relations.get(`mailroom.${name}`) ?? {};
    if (at === undefined) return [];
    const ours = literalsReached(name, inMssql);
    const theirs = literalsReached(name, inPostgres);

    const extra = ours.filter((word) => WORD.test(word) && !theirs.includes(word));
    const lacking = theirs.filter((word) => vocabulary.includes(word) && !ours.includes(word));
    return [
      ...new Set([
        ...extra.map((word) => `${at}: ${name} uses '${word}' in SQL Server alone.`),
        ...lacking.map((word) => `${at}: ${name} uses '${word}' in PostgreSQL alone.`),
      ]),
    ];
  });
}

function wordsOfTree(definition: Node): Words {
  const nodes = descendants(definition, (node) => !isEngineCall(node));
  return {
    mentions: nodes.map((node) => text(node)),
    literals: nodes.filter(({ type }) => type === 'StringLiteral').map((node) => text(node)),
  };
}

function wordsOfText(sql: string): Words {
  return { mentions: sql.replace(/--.*/g, '').match(/\w+/g) ?? [], literals: literalsIn(sql) };
}

/** The literals of a routine, and of every routine that it leads to. */
function literalsReached(start: string, routines: Map<string, Words>): string[] {
  const names = new Set([start]);
  for (const name of names) for (const next of routines.get(name)?.mentions ?? []) names.add(next);
  return [...names].flatMap((name) => routines.get(name)?.literals ?? []);
}

function isEngineCall(node: Node): boolean {
  return (
    ENGINE_FUNCTION.test(text(node, 'FunctionName')) ||
    dotted(node, 'ProcedureReference', 'ProcedureReference', 'Name').startsWith('sys.')
  );
}
