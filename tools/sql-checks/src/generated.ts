import { ROUTINES } from '@mailroom/conformance';
import { chooseDialect, type Database, type Query } from '@mailroom/database';
import { DataSource, type EntityManager } from 'typeorm';
import type { Source } from './check-tsql';
import { VIEWS, VIEW_READS } from './view-reads';

/** Only chooses the dialect. Nothing connects to it. */
const URL = 'mssql://user:password@sql.invalid/mailroom';
const AWKWARD = `o'brien]; --`;

/** What the code would send to SQL Server, before the migrations' scripts and after them. */
export async function generatedSql(): Promise<{ before: Source[]; after: Source[] }> {
  const dialect = await chooseDialect(URL);
  const { migrating, administration } = dialect;
  const sources: Source[] = [];
  /** Gives each statement the first of `answers` whose pattern it matches, or no rows. */
  const recorder =
    (origin: string, ...answers: [RegExp, object[]][]): Query =>
    <Row>(sql: string, parameters: unknown[] = []) => {
      const start = sql.trim().replace(/\s+/g, ' ').slice(0, 40);
      sources.push({ path: `${origin} (${start}…)`, sql, bound: parameters.length });
      return Promise.resolve((answers.find(([asks]) => asks.test(sql))?.[1] ?? []) as Row[]);
    };

  await migrating.lock(recorder('migrating.lock'));
  await migrating.prepare(recorder('migrating.prepare'));
  const before = sources.splice(0);

  await migrating.record(recorder('migrating.record'), ['version', 'name', 'sum', '']);
  await migrating.drop(recorder('migrating.drop'), [AWKWARD]);
  await dialect.enterWorkspace(recorder('enterWorkspace'), 'id');
  await dialect.inspectAuthority(recorder('inspectAuthority'));

  // The answers make each function take every branch that writes a statement.
  const login = { name: AWKWARD, password: AWKWARD, roles: ['mailroom_api'] };
  const drifted: [RegExp, object[]][] = [
    [/DATABASE_PRINCIPAL_ID/, [{ found: 1 }]],
    [/database_role_members/, [{ role: 'db_owner', member: AWKWARD }]],
    [
      /database_permissions/,
      [null, 'mailroom'].map((schemaName) => ({
        privilege: 'ALTER',
        schemaName,
        grantee: AWKWARD,
      })),
    ],
  ];
  await administration.ensureRole(recorder('ensureRole'), AWKWARD);
  await administration.ensureLogin(recorder('ensureLogin'), login);
  await administration.ensureLogin(recorder('ensureLogin', ...drifted), login);
  const guid = '0a1b2c3d-4e5f-4a6b-8c7d-9e0f1a2b3c4d';
  const identity = { ...login, clientId: guid, tenantId: guid, replaces: [AWKWARD] };
  const made: [RegExp, object[]] = [
    /type = 'E'/,
    [{ userName: `${guid}@${guid}`, login: AWKWARD }],
  ];
  await administration.ensureIdentity?.(recorder('ensureIdentity'), identity);
  await administration.ensureIdentity?.(recorder('ensureIdentity', made), identity);
  await administration.dropLogin(recorder('dropLogin'), AWKWARD);
  await administration.listLogins(recorder('listLogins'));
  const object = 'claim_job';
  const target = 'mailroom.[claim_job]';
  const held = { object, target, type: 'routine', privilege: 'ALTER', grantee: AWKWARD };
  await administration.resetGrants(recorder('resetGrants', [/^\s*SELECT/, [held]]), [
    { object, roles: ['mailroom_worker'] },
  ]);

  for (const routine of ROUTINES) {
    const query = recorder(`the call of ${routine.name}`);
    await query(dialect.callStatement(routine), Object.keys(routine.parameters));
  }
  for (const routine of ROUTINES.slice(0, 1)) {
    const values = [...Object.keys(routine.parameters), 'actor'];
    await recorder('a call that names its actor')(dialect.attributedStatement(routine), values);
    await recorder('a batch of two')(dialect.batchStatement(routine, 2), [...values, ...values]);
  }

  const source = new Unconnected({
    ...dialect.connectionOptions(URL, { poolSize: 1 }),
    entities: VIEWS,
  });
  await source.buildMetadatas();
  for (const [name, read] of Object.entries(VIEW_READS)) {
    const runner = source.createQueryRunner();
    const query = recorder(name);
    Object.assign(runner, {
      query: async (sql: string, values?: unknown[]) => ({ records: await query(sql, values) }),
    });
    const database = {
      dialect,
      read: <Result>(_workspaceId: string, work: (manager: EntityManager) => Promise<Result>) =>
        work(runner.manager),
    };
    await read(database as Database);
  }
  return { before, after: sources };
}

class Unconnected extends DataSource {
  override buildMetadatas(): Promise<void> {
    return super.buildMetadatas();
  }
}
