import { certifyDatabase } from '@mailroom/capability';
import { migrate } from '@mailroom/database';
import { MIGRATIONS, useSystems } from '@mailroom/testing';

const systems = useSystems();

describe('rules that only PostgreSQL needs', () => {
  test('a superuser may not own the schema, since policies would not bind its routines', async () => {
    const system = await systems.empty();
    const superuser = await system.connect(system.server.administratorUrl(system.ownerUrl));

    await expect(migrate(superuser, MIGRATIONS)).rejects.toThrow('bypasses row-level security');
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

  test('every routine that runs as the owner fixes its search path, and none is public', async () => {
    const { owner } = await systems.install();

    const unsafe = await owner.query(`
      SELECT proname FROM pg_proc WHERE pronamespace = 'mailroom'::regnamespace
        AND ((prosecdef AND (proconfig @> '{"search_path=mailroom, pg_temp"}') IS NOT TRUE)
          OR has_function_privilege('public', oid, 'EXECUTE'))`);

    expect(unsafe).toEqual([]);
  });
});
