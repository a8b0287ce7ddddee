import { resultSets, type Catalog, type Relation, type Routine } from '../catalog';
import { familyOf } from '../walk/data-types';
import { bare, listed, type Trait, type Side } from './traits';

export function mssqlTraits(catalog: Catalog, called: string[]): Side {
  const grants = ({ name, at = '' }: Relation | Routine, partOf: string): Trait => {
    const value = listed(catalog.grants.get(name) ?? []);
    return { subject: `grant on ${bare(name)}`, value, partOf, at };
  };
  const relations = [...catalog.relations.values()].flatMap((relation) => [
    ...relationTraits(relation),
    grants(relation, `${relation.kind} ${bare(relation.name)}`),
  ]);
  const routines = [...catalog.routines.values()]
    .filter(({ name }) => catalog.grants.get(name)?.length || called.includes(name))
    .flatMap((routine) => [
      ...routineTraits(routine),
      grants(routine, `routine ${bare(routine.name)}`),
    ]);
  return { name: 'SQL Server', traits: [...relations, ...routines] };
}

function relationTraits(relation: Relation): Trait[] {
  const { kind, columns = [], rules = [], at = '' } = relation;
  const name = bare(relation.name);
  const partOf = `${kind} ${name}`;
  const traits: Trait[] = columns.map((column) => {
    const family = familyOf(column.type);
    const nullability = kind === 'table' && !column.nullable ? ' NOT NULL' : '';
    const value = family && family + nullability;
    return { subject: `column ${name}.${column.name}`, value, partOf, at: column.at ?? at };
  });
  const add = (subject: string, value?: string): number =>
    traits.push({ subject, value, partOf, at });

  if (kind === 'table') {
    const checks = rules.filter((rule) => rule.kind === 'check');
    for (const word of checks.flatMap(({ words = [] }) => words))
      add(`CHECK word '${word}' in ${name}`);
    add(`row security of ${name}`, listed(relation.predicates ?? []));
    add(`trigger on ${name}`, listed(relation.triggers ?? []));
  }
  for (const rule of rules) {
    const key = `${name} (${listed(rule.columns)})`;
    if (rule.kind === 'primary key' || rule.kind === 'unique') add(`unique key ${key}`);
    if (rule.kind === 'foreign key') add(`foreign key ${key}`, bare(rule.references ?? ''));
  }
  return [{ subject: partOf, at }, ...traits];
}

function routineTraits(routine: Routine): Trait[] {
  const name = bare(routine.name);
  const at = routine.at ?? '';
  const partOf = `routine ${name}`;
  const parameters = routine.parameters.map(({ name: parameter, type }) => ({
    subject: `parameter ${name}.${parameter.slice(1)}`,
    value: familyOf(type),
    at,
  }));
  const results = resultSets(routine).flatMap((set) =>
    set.columns.map((column) => ({
      subject: `result ${name}.${column.name}`,
      // A bare NULL is an int to the server, but null to the caller all the same.
      value: familyOf(column.type),
      at: set.at,
    })),
  );
  return [
    { subject: partOf, at },
    ...[...parameters, ...results].map((trait) => ({ ...trait, partOf })),
  ];
}
