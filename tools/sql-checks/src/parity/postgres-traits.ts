import type { Query } from '@mailroom/database';
import { bare, listed, type Trait, type Side } from './traits';

const grantsIn = (acl: string, owner: string): string => `ARRAY(
  SELECT privilege_type || ' to ' || CASE grantee WHEN 0 THEN 'public' ELSE grantee::regrole::text END
  FROM aclexplode(${acl}) WHERE grantee <> ${owner})`;

const namesOf = (numbers: string): string =>
  `ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid AND attnum = ANY (${numbers}))`;

const RELATIONS = `
  SELECT relname AS name, CASE relkind WHEN 'v' THEN 'view' ELSE 'table' END AS kind,
    relrowsecurity AS secured, ${grantsIn('relacl', 'relowner')} AS grants,
    ARRAY(SELECT json_build_array(attname, atttypid::regtype, attnotnull) FROM pg_attribute
      WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped) AS columns,
    ARRAY(SELECT pg_get_constraintdef(oid) FROM pg_constraint
      WHERE conrelid = c.oid AND contype = 'c') AS checks,
    ARRAY(SELECT to_json(${namesOf('(indkey::int2[])[:indnkeyatts - 1]')}) FROM pg_index
      WHERE indrelid = c.oid AND indisunique) AS keys,
    ARRAY(SELECT json_build_array(${namesOf('conkey')}, confrelid::regclass) FROM pg_constraint
      WHERE conrelid = c.oid AND contype = 'f') AS "foreignKeys",
    ARRAY(SELECT verb FROM pg_trigger, (VALUES (4, 'Insert'), (8, 'Delete'), (16, 'Update')) v (bit, verb)
      WHERE tgrelid = c.oid AND NOT tgisinternal AND tgtype & v.bit <> 0) AS triggers
  FROM pg_class c WHERE relnamespace = 'mailroom'::regnamespace AND relkind IN ('r', 'p', 'v')`;

// Result columns are OUT parameters, those of a row type, or one named after the function.
const ROUTINES = `
  SELECT proname AS name, ${grantsIn(`coalesce(proacl, acldefault('f', proowner))`, 'proowner')} AS grants,
    ARRAY(
      SELECT json_build_array(CASE coalesce(mode, 'i') WHEN 'i' THEN 'parameter' ELSE 'result' END,
        name, type::regtype)
      FROM unnest(proargnames, proargmodes, coalesce(proallargtypes, proargtypes::oid[])) a (name, mode, type)
      UNION ALL
      SELECT json_build_array('result', attname, atttypid::regtype) FROM pg_attribute
      WHERE attrelid = t.typrelid AND attnum > 0 AND NOT attisdropped
      UNION ALL
      SELECT json_build_array('result', proname, prorettype::regtype)
      WHERE t.typtype = 'b' AND proargmodes IS NULL
    ) AS members
  FROM pg_proc JOIN pg_type t ON t.oid = prorettype WHERE pronamespace = 'mailroom'::regnamespace`;

interface RelationRow {
  name: string;
  kind: string;
  secured: boolean;
  grants: string[];
  columns: [name: string, type: string, required: boolean][];
  checks: string[];
  keys: string[][];
  foreignKeys: [columns: string[], target: string][];
  triggers: string[];
}

interface RoutineRow {
  name: string;
  grants: string[];
  members: [role: string, name: string, type: string][];
}

const FAMILIES: Record<string, string | undefined> = {
  bytea: 'binary',
  character: 'text',
  'character varying': 'text',
  'double precision': 'float',
  jsonb: 'json',
  name: 'text',
  numeric: 'decimal',
  real: 'float',
  smallint: 'integer',
  'timestamp with time zone': 'timestamp',
};

/** Reads a migrated database. `locate` gives the file that defines an object. */
export async function postgresTraits(
  query: Query,
  called: string[],
  locate: (name: string) => string,
): Promise<Side> {
  const traits: Trait[] = [];
  const describe = (kind: string, { name, grants }: RelationRow | RoutineRow) => {
    const partOf = `${kind} ${name}`;
    const at = locate(name);
    traits.push({ subject: partOf, at });
    traits.push({ subject: `grant on ${name}`, value: listed(grants), partOf, at });
    return (subject: string, value?: string): number => traits.push({ subject, value, partOf, at });
  };

  for (const relation of await query<RelationRow>(RELATIONS)) {
    const { name, kind } = relation;
    const add = describe(kind, relation);
    for (const [column, type, required] of relation.columns) {
      add(
        `column ${name}.${column}`,
        family(type, kind === 'view') + (required ? ' NOT NULL' : ''),
      );
    }
    if (kind === 'view') continue;
    for (const word of relation.checks.flatMap(literalsIn)) add(`CHECK word '${word}' in ${name}`);
    add(`row security of ${name}`, listed(relation.secured ? ['Block', 'Filter'] : []));
    add(`trigger on ${name}`, listed(relation.triggers));
    for (const key of relation.keys) add(`unique key ${name} (${listed(key)})`);
    for (const [key, to] of relation.foreignKeys)
      add(`foreign key ${name} (${listed(key)})`, bare(to));
  }

  for (const routine of await query<RoutineRow>(ROUTINES)) {
    if (routine.grants.length === 0 && !called.includes(`mailroom.${routine.name}`)) continue;
    const add = describe('routine', routine);
    for (const [role, name, type] of routine.members) {
      add(`${role} ${routine.name}.${name}`, family(type, role === 'result'));
    }
  }
  return { name: 'PostgreSQL', traits };
}

export function literalsIn(sql: string): string[] {
  return [...sql.matchAll(/--.*|'((?:[^']|'')*)'/g)].flatMap(([, literal]) => literal ?? []);
}

// JSON goes in as text. Coming out it must be cast to text, or only one driver would parse it.
function family(type: string, returned: boolean): string {
  const found = FAMILIES[type] ?? type;
  return found === 'json' && !returned ? 'text' : found;
}
