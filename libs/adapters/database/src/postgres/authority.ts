import { SCHEMA, type Authority, type Query, type Right } from '../dialect';

// MEMBER, not USAGE: a role that is not inherited can still be assumed with SET ROLE.
const ROLES = `
  SELECT rolname AS name FROM pg_roles WHERE pg_has_role(oid, 'MEMBER') AND rolname <> session_user`;

const POWERS = `
  WITH me AS (SELECT * FROM pg_roles WHERE pg_has_role(oid, 'MEMBER')),
  owners AS (
    SELECT relowner AS oid FROM pg_class WHERE relnamespace = '${SCHEMA}'::regnamespace
    UNION SELECT proowner FROM pg_proc WHERE pronamespace = '${SCHEMA}'::regnamespace
    UNION SELECT nspowner FROM pg_namespace WHERE nspname = '${SCHEMA}')
  SELECT power FROM (VALUES
    ('is a superuser', EXISTS (SELECT FROM me WHERE rolsuper)),
    ('bypasses row-level security', EXISTS (SELECT FROM me WHERE rolbypassrls)),
    ('owns part of the schema', EXISTS (SELECT FROM me JOIN owners USING (oid))),
    ('can create roles', EXISTS (SELECT FROM me WHERE rolcreaterole)),
    ('can create databases', EXISTS (SELECT FROM me WHERE rolcreatedb)),
    ('can replicate the server', EXISTS (SELECT FROM me WHERE rolreplication)),
    ('can pass its roles on', EXISTS (
      SELECT FROM pg_auth_members WHERE admin_option AND member IN (SELECT oid FROM me))),
    ('can create schemas or temporary tables',
      has_database_privilege(current_database(), 'CREATE, TEMPORARY')),
    ('can create objects in the schema', has_schema_privilege('${SCHEMA}', 'CREATE')),
    ('uses routines whose owner bypasses row-level security', EXISTS (
      SELECT FROM pg_roles JOIN owners USING (oid) WHERE rolsuper OR rolbypassrls))
  ) AS checks (power, held) WHERE held`;

const outsideRoles = (acl: string): string =>
  `EXISTS (SELECT FROM aclexplode(${acl}) WHERE grantee IN (0, to_regrole(quote_ident(session_user))))`;

const RIGHTS = `
  SELECT proname::text AS object, 'execute' AS action, 'routine' AS type,
    ${outsideRoles(`coalesce(proacl, acldefault('f', proowner))`)} AS "outsideRoles"
  FROM pg_proc
  WHERE pronamespace = '${SCHEMA}'::regnamespace AND has_function_privilege(oid, 'EXECUTE')
  UNION ALL
  SELECT relname::text, action, CASE relkind WHEN 'v' THEN 'view' ELSE 'table' END,
    ${outsideRoles('relacl')}
  FROM pg_class,
    unnest('{select,insert,update,delete,truncate,references,trigger}'::text[]) AS action
  WHERE relnamespace = '${SCHEMA}'::regnamespace AND relkind IN ('r', 'p', 'v', 'm')
    AND CASE WHEN action IN ('delete', 'truncate', 'trigger') THEN has_table_privilege(oid, action)
      ELSE has_any_column_privilege(oid, action) END
  ORDER BY 1, 2`;

export async function inspectAuthority(query: Query): Promise<Authority> {
  const [session] = await query<{ login: string }>('SELECT session_user::text AS login');
  return {
    login: session?.login ?? '',
    roles: (await query<{ name: string }>(ROLES)).map(({ name }) => name),
    powers: (await query<{ power: string }>(POWERS)).map(({ power }) => power),
    rights: await query<Right>(RIGHTS),
  };
}
