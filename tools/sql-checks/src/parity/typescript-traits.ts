import { sqlName, sqlType, type Routine } from '@mailroom/database';
import type { EntitySchema } from 'typeorm';
import type { Trait, Side } from './traits';

/** A view's entity keeps only the JavaScript type, which these families share. */
const JAVASCRIPT_TYPES: Record<string, string | undefined> = {
  uuid: 'String',
  text: 'String',
  integer: 'Number',
  bigint: 'Number',
  boolean: 'Boolean',
  timestamp: 'Date',
};

export function routineTraits(routines: Routine[]): Side {
  const traits = routines.flatMap(({ name, parameters, columns }): Trait[] => {
    const partOf = `routine ${name}`;
    const at = `defineRoutine('${name}')`;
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
  return { name: 'TypeScript', traits };
}

export function viewTraits(views: EntitySchema[]): Side {
  const traits = views.flatMap(({ options: { name, columns } }): Trait[] => {
    const partOf = `view ${name}`;
    const at = `defineView('${name}')`;
    const described = Object.values(columns).map((column) => ({
      subject: `column ${name}.${column?.name ?? ''}`,
      value: (column?.type as { name: string }).name,
      partOf,
      at,
    }));
    return [{ subject: partOf, at }, ...described];
  });
  return { name: 'TypeScript', traits };
}

export function inJavaScriptTypes({ name, traits }: Side): Side {
  const value = (trait: Trait): string | undefined =>
    JAVASCRIPT_TYPES[trait.value ?? ''] ?? trait.value;
  return { name, traits: traits.map((trait) => ({ ...trait, value: value(trait) })) };
}
