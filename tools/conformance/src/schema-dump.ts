import type { Query } from '@mailroom/database';

const HEADER = `-- The schema that the migrations make, with every grant. Written by \`npm run schema:dump\`.
-- For review, not for running: the bodies of routines and views are in their own files.`;

const IN_SCHEMA = `'mailroom'::regnamespace`;

/** A line for each right that anyone but the owner has. */
const grants = (acl: string, owner: string, target: string): string => `(
  SELECT string_agg(line, '' ORDER BY line COLLATE "C") FROM aclexplode(${acl}) acl,
    format(E'\\nGRANT %s ON %s TO %s%s;', privilege_type, ${target},
      CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
      CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END) line
  WHERE grantee <> ${owner})`;

const ROLES = `
  SELECT rolname AS name, concat('CREATE ROLE ', rolname, ' NOLOGIN',
    CASE WHEN rolbypassrls THEN ' BYPASSRLS' END, CASE WHEN rolcreaterole THEN ' CREATEROLE' END, ';',
    (SELECT string_agg(format(E'\\nGRANT %s TO %s;', r.rolname, m.rolname), '' ORDER BY m.rolname)
     FROM pg_auth_members JOIN pg_roles m ON m.oid = member
     WHERE roleid = r.oid AND NOT m.rolcanlogin)) AS sql
  FROM pg_roles r WHERE rolname LIKE 'mailroom%' AND NOT rolcanlogin`;

const CONTAINERS = `
  SELECT 'database' AS name, concat('CREATE DATABASE …;',
    ${grants(`coalesce(datacl, acldefault('d', datdba))`, 'datdba', `'DATABASE …'`)}) AS sql
  FROM pg_database WHERE datname = current_database()
  UNION ALL
  SELECT 'schema', concat('CREATE SCHEMA mailroom;', ${grants('nspacl', 'nspowner', `'SCHEMA mailroom'`)})
  FROM pg_namespace WHERE oid = ${IN_SCHEMA}`;

const COLUMNS_AND_CONSTRAINTS = `(
  SELECT string_agg(E'\\n  ' || line, ',' ORDER BY attnum, line COLLATE "C") FROM (
    SELECT attnum, concat(attname, ' ', format_type(atttypid, atttypmod),
      CASE WHEN attcollation <> typcollation THEN ' COLLATE ' || attcollation::regcollation END,
      CASE WHEN attidentity <> '' THEN ' GENERATED AS IDENTITY' END,
      CASE attgenerated WHEN '' THEN ' DEFAULT ' ELSE ' GENERATED ALWAYS AS ' END
        || pg_get_expr(adbin, adrelid, true),
      CASE WHEN attnotnull THEN ' NOT NULL' END) AS line
    FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
      LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
    WHERE attrelid = c.oid AND attnum > 0
    UNION ALL
    SELECT NULL, format('CONSTRAINT %s %s', conname, pg_get_constraintdef(oid, true))
    FROM pg_constraint WHERE conrelid = c.oid AND contype <> 'n'
  ) lines)`;

const INDEXES_TRIGGERS_AND_POLICIES = `(
  SELECT string_agg(E'\\n' || line || ';', '' ORDER BY line COLLATE "C") FROM (
    SELECT pg_get_indexdef(indexrelid, 0, true) FROM pg_index WHERE indrelid = c.oid
      AND indexrelid NOT IN (SELECT conindid FROM pg_constraint WHERE conrelid = c.oid AND contype <> 'f')
    UNION ALL
    SELECT pg_get_triggerdef(oid, true) || CASE tgenabled WHEN 'D' THEN ' DISABLED' ELSE '' END
    FROM pg_trigger WHERE tgrelid = c.oid AND NOT tgisinternal
    UNION ALL
    SELECT concat('CREATE POLICY ', policyname, ' ON ', relname, ' AS ', permissive, ' FOR ', cmd,
      ' TO ', array_to_string(roles, ', '), E'\\n  USING ' || qual, E'\\n  WITH CHECK ' || with_check)
    FROM pg_policies WHERE (schemaname, tablename) = ('mailroom', relname)
    UNION ALL
    SELECT concat('ALTER TABLE ', relname, ' ENABLE ROW LEVEL SECURITY',
      CASE WHEN relforcerowsecurity THEN ', FORCE ROW LEVEL SECURITY' END) WHERE relrowsecurity
  ) lines (line))`;

const RELATIONS = `
  SELECT concat(relkind, relname) AS name, concat(
    CASE relkind WHEN 'v' THEN 'CREATE VIEW ' WHEN 'S' THEN 'CREATE SEQUENCE ' ELSE 'CREATE TABLE ' END,
    relname, ' (', ${COLUMNS_AND_CONSTRAINTS}, E'\\n)', ' WITH (' || array_to_string(reloptions, ', ') || ')', ';',
    ${INDEXES_TRIGGERS_AND_POLICIES}, ${grants('relacl', 'relowner', 'relname')},
    (SELECT string_agg(${grants('attacl', 'relowner', `format('%s (%s)', relname, attname)`)}, '' ORDER BY attnum)
     FROM pg_attribute WHERE attrelid = c.oid)) AS sql
  FROM pg_class c WHERE relnamespace = ${IN_SCHEMA} AND relkind NOT IN ('i', 'I')`;

const ROUTINES = `
  SELECT oid::regprocedure::text AS name, concat(
    'CREATE FUNCTION ', proname, '(', pg_get_function_arguments(oid), E')\\n  RETURNS ',
    pg_get_function_result(oid), CASE WHEN prosecdef THEN E'\\n  SECURITY DEFINER' END,
    ' SET ' || array_to_string(proconfig, ' SET '), ';',
    ${grants(`coalesce(proacl, acldefault('f', proowner))`, 'proowner', `'FUNCTION ' || proname`)}) AS sql
  FROM pg_proc WHERE pronamespace = ${IN_SCHEMA}`;

/** Read from the catalog, because pg_dump's text changes with its version. Needs a transaction. */
export async function dumpSchema(query: Query): Promise<string> {
  await query('SET LOCAL search_path = mailroom');
  const blocks = [HEADER];
  for (const section of [ROLES, CONTAINERS, RELATIONS, ROUTINES]) {
    const rows = await query<{ sql: string }>(
      `SELECT sql FROM (${section}) section ORDER BY name COLLATE "C"`,
    );
    blocks.push(...rows.map(({ sql }) => sql));
  }
  return `${blocks.join('\n\n')}\n`;
}
