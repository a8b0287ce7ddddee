import { SCHEMA, type Authority, type Query, type Right } from '../dialect';

// Nested roles count. The catalog shows a user every role that it is in.
const ROLES = `
  SELECT name FROM sys.database_principals
  WHERE type = 'R' AND name <> N'public' AND IS_ROLEMEMBER(name) = 1`;

// Everyone may see the definitions of encryption keys. sys.database_permissions shows a user its
// own rows and those of its roles.
const POWERS = `
  SELECT N'administers the server' COLLATE DATABASE_DEFAULT AS power
  WHERE IS_SRVROLEMEMBER('sysadmin') = 1
  UNION ALL
  SELECT N'is named unlike its user, so that its roles cannot be found'
  WHERE USER_NAME() COLLATE DATABASE_DEFAULT <> ORIGINAL_LOGIN() COLLATE DATABASE_DEFAULT
  UNION ALL
  SELECT N'has ' + permission_name + N' on the database'
  FROM sys.fn_my_permissions(NULL, N'DATABASE')
  WHERE permission_name <> N'CONNECT' AND permission_name NOT LIKE N'VIEW ANY COLUMN % KEY DEFINITION'
  UNION ALL
  SELECT N'has ' + permission_name + N' on the schema'
  FROM sys.fn_my_permissions(N'${SCHEMA}', N'SCHEMA')
  UNION ALL
  SELECT DISTINCT IIF(state = 'W', N'can pass its rights on', N'can act as or alter another principal')
  FROM sys.database_permissions
  WHERE (state = 'W' OR (state = 'G' AND class = 4))
    AND (grantee_principal_id = DATABASE_PRINCIPAL_ID()
      OR IS_ROLEMEMBER(USER_NAME(grantee_principal_id)) = 1)`;

// fn_my_permissions has a row for each column too, so a grant on one column shows. Principal 0 is
// public.
const RIGHTS = `
  SELECT DISTINCT o.name AS object, LOWER(p.permission_name) AS action,
    CASE o.type WHEN 'U' THEN 'table' WHEN 'V' THEN 'view' ELSE 'routine' END AS type,
    CAST(IIF(EXISTS (
      SELECT 1 FROM sys.database_permissions g
      WHERE g.class = 1 AND g.major_id = o.object_id AND g.state IN ('G', 'W')
        AND g.grantee_principal_id IN (0, DATABASE_PRINCIPAL_ID())), 1, 0) AS bit) AS outsideRoles
  FROM sys.objects o
  CROSS APPLY sys.fn_my_permissions(N'${SCHEMA}.' + QUOTENAME(o.name), N'OBJECT') p
  WHERE o.schema_id = SCHEMA_ID(N'${SCHEMA}') AND o.type IN ('U', 'V', 'P', 'FN', 'IF', 'TF')
  ORDER BY 1, 2`;

export async function inspectAuthority(query: Query): Promise<Authority> {
  const [session] = await query<{ login: string }>('SELECT ORIGINAL_LOGIN() AS login');
  return {
    login: session?.login ?? '',
    roles: (await query<{ name: string }>(ROLES)).map(({ name }) => name),
    powers: (await query<{ power: string }>(POWERS)).map(({ power }) => power),
    rights: await query<Right>(RIGHTS),
  };
}
