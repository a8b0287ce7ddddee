import { randomBytes } from 'node:crypto';
import { Database } from '@mailroom/database';
import type { DatabaseServer } from '@mailroom/testing';

const OWNER = 'mailroom_owner';

/** Makes its databases on the server that an administrator's URL names, and drops them at the end. */
export async function connectSqlServer(administratorUrl: string): Promise<DatabaseServer> {
  const administrator = await Database.connect(administratorUrl);
  const made: string[] = [];
  const asAdministrator = (pathname: string): URL =>
    Object.assign(new URL(administratorUrl), { pathname });

  return {
    port: Number(new URL(administratorUrl).port || 1433),
    async createDatabase() {
      const name = `test_${randomBytes(6).toString('hex')}`;
      const password = `Mr1-${randomBytes(16).toString('hex')}`;
      await administrator.query(`CREATE DATABASE ${name} CONTAINMENT = PARTIAL`);
      made.push(name);
      await administrator.query(`ALTER DATABASE ${name} SET READ_COMMITTED_SNAPSHOT ON`);

      const url = asAdministrator(`/${name}`);
      const inside = await Database.connect(url.href);
      await inside
        .query(
          `ALTER DATABASE SCOPED CONFIGURATION SET MAXDOP = 1;
           CREATE USER ${OWNER} WITH PASSWORD = '${password}';
           ALTER ROLE db_owner ADD MEMBER ${OWNER};`,
        )
        .finally(() => inside.close());
      return Object.assign(url, { username: OWNER, password }).href;
    },
    administratorUrl: (ownerUrl) => asAdministrator(new URL(ownerUrl).pathname).href,
    placeholder: (index) => `@${index}`,
    setContext: (name, value) =>
      `EXEC sys.sp_set_session_context N'mailroom.${name}', ${value ? `N'${value}'` : 'NULL'}`,
    grantExecute: (routine, grantee) => `GRANT EXECUTE ON mailroom.${routine} TO ${grantee}`,
    addToRole: (role, member) => `ALTER ROLE ${role} ADD MEMBER ${member}`,
    removeFromRole: (role, member) => `ALTER ROLE ${role} DROP MEMBER ${member}`,
    async stop() {
      for (const name of made) {
        await administrator.query(
          `ALTER DATABASE ${name} SET SINGLE_USER WITH ROLLBACK IMMEDIATE; DROP DATABASE ${name};`,
        );
      }
      await administrator.close();
    },
  };
}
