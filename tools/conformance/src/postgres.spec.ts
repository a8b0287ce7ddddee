import { certifyDatabase } from '@mailroom/capability';
import { migrate } from '@mailroom/database';
import { MIGRATIONS, until, useSystems } from '@mailroom/testing';
import { Release, VERSIONS } from './upgrade/release';

const systems = useSystems();

describe('rules that only PostgreSQL needs', () => {
  test('a superuser may not own the schema, since policies would not bind its routines', async () => {
    const system = await systems.empty();
    const superuser = await system.connect(system.server.administratorUrl(system.ownerUrl));

    await expect(migrate(superuser, MIGRATIONS)).rejects.toThrow('bypasses row-level security');
  });

  test('an owner who cannot take the marker role back is refused, with the cure', async () => {
    const system = await systems.install();
    const superuser = await system.connect(system.server.administratorUrl(system.ownerUrl));
    await system.owner.query('REVOKE mailroom_background FROM CURRENT_USER');
    await superuser.query('ALTER ROLE mailroom_owner NOINHERIT');

    const refusal = await migrate(system.owner, MIGRATIONS).catch((error) => error);
    await superuser.query('ALTER ROLE mailroom_owner INHERIT');
    await migrate(system.owner, MIGRATIONS);

    expect(refusal.message).toMatch(/cannot take it.*ALTER ROLE mailroom_owner INHERIT/);
  });

  test.each([
    ['bypasses row-level security', (login) => `ALTER ROLE ${login} BYPASSRLS`],
    ['can create roles', (login) => `ALTER ROLE ${login} CREATEROLE`],
    ['holds the role pg_read_all_data', (login) => `GRANT pg_read_all_data TO ${login}`],
    ['can create objects in the schema', (login) => `GRANT CREATE ON SCHEMA mailroom TO ${login}`],
    ['can pass its roles on', (login) => `GRANT mailroom_api TO ${login} WITH ADMIN OPTION`],
    [
      'owner bypasses row-level security',
      () => 'ALTER VIEW mailroom.job_summary OWNER TO postgres',
    ],
  ])('an app whose login %s is refused', async (power, statement) => {
    const system = await systems.install();
    const superuser = await system.connect(system.server.administratorUrl(system.ownerUrl));
    await superuser.query(statement(new URL(system.credentials.api.DATABASE_URL).username));

    await expect(certifyDatabase(await system.as('api'), system.manifest('api'))).rejects.toThrow(
      power,
    );
  });

  test('the migration that adds limits holds nothing that a running job still needs', async () => {
    const system = await systems.empty();
    await new Release(system).endingAt(VERSIONS.find((name) => name.startsWith('0015'))).migrate();
    const app = await system.connect(system.ownerUrl);
    const lock = (tables) => `LOCK TABLE ${tables} IN ROW EXCLUSIVE MODE NOWAIT`;
    let migrating;

    await app.transaction(async (query) => {
      await query(lock('mailroom.document, mailroom.job'));
      migrating = migrate(system.owner, MIGRATIONS);
      const blocked = 'SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY (pg_blocking_pids(pid))';
      await until(async () => (await query(blocked)).length > 0);
      await query(lock('mailroom.blob, mailroom.document_version, mailroom.outbox'));
    });

    expect((await migrating).versions).toContain('0016-limits');
  });

  test('transactions that overlap send one hint, and so can share a wait for the disk', async () => {
    const system = await systems.install();
    const heard = [];
    for (const channel of ['mailroom_outbox', 'marker']) {
      system.owner.onHint(channel, () => heard.push(channel));
    }
    const hintsSoFar = async () => {
      const marker = `SELECT pg_notify('marker', '')`;
      await system.owner.transaction((query) => query(marker));
      await until(() => heard.includes('marker'));
      return heard.splice(0).length - 1;
    };
    await until(() => heard.length === 2);
    heard.length = 0;

    await system.owner.transaction(async (query) => {
      await query(`SELECT mailroom.send_hint('mailroom_outbox')`);
      await system.upload();
      expect(await hintsSoFar()).toBe(0);
    });
    expect(await hintsSoFar()).toBe(1);
    await system.upload();
    expect(await hintsSoFar()).toBe(1);
  });

  test('every routine that runs as the owner fixes its search path, and none is public', async () => {
    const { owner } = await systems.install();

    const unsafe = await owner.query(`
      SELECT proname FROM pg_proc WHERE pronamespace = 'mailroom'::regnamespace
        AND ((prosecdef AND (proconfig @> '{"search_path=mailroom, pg_temp"}') IS NOT TRUE)
          OR has_function_privilege('public', oid, 'EXECUTE'))`);

    expect(unsafe).toEqual([]);
  });
});
