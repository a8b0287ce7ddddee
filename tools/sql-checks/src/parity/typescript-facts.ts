import { sqlName, sqlType, type Routine } from '@mailroom/database';
import type { EntitySchema } from 'typeorm';
import type { Fact, Side } from './facts';

/** A view's entity keeps only the JavaScript type, which these families share. */
const JAVASCRIPT_TYPES: Record<string, string | undefined> = {
  uuid: 'String',
  text: 'String',
  integer: 'Number',
  bigint: 'Number',
  boolean: 'Boolean',
  timestamp: 'Date',
};

export function routineFacts(routines: Routine[]): Side {
  const facts = routines.flatMap(({ name, parameters, columns }): Fact[] => {
    const [partOf, at] = [`routine ${name}`, `defineRoutine('${name}')`];
    return [
      { subject: partOf, at },
      ...Object.entries(parameters).map(([parameter, field]) => ({
        subject: `parameter ${name}.p_${sqlName(parameter)}`,
        value: sqlType(field).replace('json', 'text'),
        partOf,
        at,
      })),
      ...Object.entries(columns).map(([column, field]) => ({
        subject: `result ${name}.${sqlName(column)}`,
        value: sqlType(field),
        partOf,
        at,
      })),
    ];
  });
  return { name: 'TypeScript', facts };
}

export function viewFacts(views: EntitySchema[]): Side {
  const facts = views.flatMap(({ options: { name, columns } }): Fact[] => {
    const [partOf, at] = [`view ${name}`, `defineView('${name}')`];
    const described = Object.values(columns).map((column) => ({
      subject: `column ${name}.${column?.name ?? ''}`,
      value: (column?.type as { name: string }).name,
      partOf,
      at,
    }));
    return [{ subject: partOf, at }, ...described];
  });
  return { name: 'TypeScript', facts };
}

export function inJavaScriptTypes({ name, facts }: Side): Side {
  const value = (fact: Fact): string | undefined =>
    JAVASCRIPT_TYPES[fact.value ?? ''] ?? fact.value;
  return { name, facts: facts.map((fact) => ({ ...fact, value: value(fact) })) };
}
