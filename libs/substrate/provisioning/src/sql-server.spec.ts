import { certifyDatabase } from '@mailroom/capability';
import { Database, REQUIRED_SCHEMA_VERSION } from '@mailroom/database';
import { parseManifest, rolesOf } from '@mailroom/manifest';
import { SqlServerStandIn, WORD_COUNT_WORKER, useSystems } from '@mailroom/testing';
import { provision } from './provision';

// The real driver, against a stand-in that runs no SQL: the catalog's answers are scripted.
const manifest = parseManifest(WORD_COUNT_WORKER);
const LOGIN = 'mailroom_word_count_worker_2';

const systems = useSystems();
let server: SqlServerStandIn;
let database: Database;

function answer(pattern, names, rows) {
  const typeOf = (index) => (typeof rows[0][index] === 'boolean' ? 'bit' : 'nvarchar');
  const columns = Object.fromEntries(names.map((name, index) => [name, typeOf(index)]));
  server.on(pattern, [{ columns, rows }]);
}

beforeEach(async () => {
  server = await SqlServerStandIn.start();
  database = await Database.connect(server.url());
  answer(
    /describe_schema/,
    ['type', 'name', 'grantees'],
    [
      ['version', `${REQUIRED_SCHEMA_VERSION}-newest`, ''],
      ['routine', 'claim_job', 'mailroom_worker'],
    ],
  );
});
afterEach(async () => {
  await database.close();
  await server.close();
});

test('provisioning corrects what the catalog shows, and issues a URL that logs in', async () => {
  const { azurite } = await systems.empty();
  answer(/type = 'S'/, ['name'], [['mailroom_word_count_worker_1']]);
  answer(/database_role_members/, ['role', 'member'], [['db_owner', LOGIN]]);
  answer(/class IN \(0, 3\)/, ['privilege', 'schemaName', 'grantee'], [['ALTER', null, LOGIN]]);
  answer(
    /AS irregular/,
    ['object', 'type', 'target', 'privilege', 'grantee', 'irregular'],
    [['claim_job', 'routine', 'mailroom.[claim_job]', 'EXECUTE', 'public', false]],
  );

  const { environments } = await provision({
    database,
    databaseUrl: server.url(),
    storageConnectionString: azurite.connectionString,
    manifests: [manifest],
    retire: true,
  });

  await (await Database.connect(environments[manifest.app].DATABASE_URL)).close();
  const { user, password } = server.sessions.at(-1);
  expect(user).toBe(LOGIN);
  expect(server.heard.filter(({ inTransaction }) => inTransaction).map(({ sql }) => sql)).toEqual(
    expect.arrayContaining([
      'REVOKE EXECUTE ON mailroom.[claim_job] FROM [public] CASCADE',
      'GRANT EXECUTE ON mailroom.[claim_job] TO [mailroom_worker]',
      `CREATE USER [${LOGIN}] WITH PASSWORD = N'${password}'`,
      ...rolesOf(manifest).map((role) => `ALTER ROLE [${role}] ADD MEMBER [${LOGIN}]`),
      `ALTER ROLE [db_owner] DROP MEMBER [${LOGIN}]`,
      `REVOKE ALTER FROM [${LOGIN}] CASCADE`,
      'DROP USER [mailroom_word_count_worker_1]',
    ]),
  );
});

test('certification passes the rights of the manifest, and names any other', async () => {
  const rights = (outsideRoles) =>
    answer(
      /AS outsideRoles/,
      ['object', 'action', 'type', 'outsideRoles'],
      [['claim_job', 'execute', 'routine', outsideRoles]],
    );
  const roles = rolesOf(manifest).map((role) => [role]);
  answer(/AS login/, ['login'], [[LOGIN]]);
  answer(/type = 'R'/, ['name'], roles);
  rights(false);
  await certifyDatabase(database, manifest);

  rights(true);
  answer(/AS power/, ['power'], [['administers the server']]);

  await expect(certifyDatabase(database, manifest)).rejects.toThrow(
    new RegExp(`${LOGIN} administers the server.*can execute claim_job by a direct grant`),
  );
});
