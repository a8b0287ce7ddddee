import { resultSets, type Catalog, type Routine } from './catalog';
import { descendants, list, text, type Node } from './tree';

/** What Mailroom asks of its procedures. `called` names those that TypeScript calls. */
export function checkHouseRules(catalog: Catalog, called: string[]): string[] {
  return [...catalog.routines.values()].flatMap((routine) => {
    const definition = catalog.definitions.get(routine.name);
    if (!definition) return [];
    const granted = Boolean(catalog.grants.get(routine.name)?.length);
    if (routine.kind !== 'procedure' || (!granted && !called.includes(routine.name))) {
      return routine.results.map(
        ({ at }) => `${at}: ${routine.name} is internal, so it must send no result set.`,
      );
    }
    const flaws = [
      granted && !runsAsOwner(definition) && 'is granted, so it needs WITH EXECUTE AS OWNER',
      !setsOptions(definition) && 'must begin with SET NOCOUNT, XACT_ABORT ON',
    ];
    return [
      ...flaws.flatMap((flaw) => (flaw ? `${routine.at ?? ''}: ${routine.name} ${flaw}.` : [])),
      ...checkResultSets(routine),
    ];
  });
}

function runsAsOwner(definition: Node): boolean {
  return list(definition, 'Options').some(
    (option) => text(option, 'ExecuteAs', 'ExecuteAsOption') === 'Owner',
  );
}

function setsOptions(definition: Node): boolean {
  const first = descendants(definition)
    .slice(1)
    .find(({ type }) => type.endsWith('Statement') && type !== 'BeginEndBlockStatement');
  if (first?.type !== 'PredicateSetStatement' || !text(first, 'IsOn')) return false;
  return ['NoCount', 'XactAbort'].every((option) => text(first, 'Options').includes(option));
}

// The dialect joins all of a call's result sets into one list of rows.
function checkResultSets(routine: Routine): string[] {
  const sets = resultSets(routine).map(({ columns, at }) => ({
    names: columns.map(({ name }) => name).sort(),
    at,
  }));
  return sets.flatMap(({ names, at }) => {
    if (names.includes('') || new Set(names).size < names.length) {
      return `${at}: Each result column needs a name of its own.`;
    }
    if (names.join() === sets[0]?.names.join()) return [];
    return `${at}: These result columns differ from those at ${sets[0]?.at ?? ''}.`;
  });
}
