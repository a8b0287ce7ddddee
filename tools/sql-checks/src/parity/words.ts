import { basename } from 'node:path';
import type { Catalog } from '../catalog';
import type { Source } from '../check-tsql';
import { descendants, dotted, text, type Node } from '../tree';
import { literalsIn } from './postgres-traits';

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
  const definition = (name: string): Node[] => {
    const node = catalog.definitions.get(`mailroom.${name}`);
    return node ? descendants(node, (next) => !isEngineCall(next)) : [];
  };

  return [...twins.keys()].flatMap((name) => {
    const { at } =
      catalog.routines.get(`mailroom.${name}`) ?? catalog.relations.get(`mailroom.${name}`) ?? {};
    if (at === undefined) return [];
    const ours = reached(name, (next) => definition(next).map((node) => text(node)))
      .flatMap(definition)
      .flatMap((node) => (node.type === 'StringLiteral' ? text(node) : []));
    const code = (next: string): string => twins.get(next)?.replace(/--.*/g, '') ?? '';
    const theirs = reached(name, (next) => code(next).match(/\w+/g) ?? []).flatMap((next) =>
      literalsIn(twins.get(next) ?? ''),
    );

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

function reached(start: string, mentions: (name: string) => string[]): string[] {
  const names = new Set([start]);
  for (const name of names) for (const next of mentions(name)) names.add(next);
  return [...names];
}

function isEngineCall(node: Node): boolean {
  return (
    ENGINE_FUNCTION.test(text(node, 'FunctionName')) ||
    dotted(node, 'ProcedureReference', 'ProcedureReference', 'Name').startsWith('sys.')
  );
}
