import {
  Database,
  REQUIRED_SCHEMA_VERSION,
  describeSchema,
  migrate,
  requireSchema,
} from '@mailroom/database';
import { MIGRATIONS } from '@mailroom/testing';
import { eachDialect } from './each-dialect';
import { BuiltApps } from './upgrade/built-apps';
import { plantOldStates } from './upgrade/plant';
import { Release, VERSIONS } from './upgrade/release';
import { EXPECTED_ENDINGS, upgrade } from './upgrade/upgrade';

const THIS_BUILD = { builtFor: REQUIRED_SCHEMA_VERSION };
const NOTHING = { versions: [], routines: [] };
const ROUTINE = 'routines/processes/describe_schema';
const ADD_COLUMN = ['versions/9001-priority', 'ALTER TABLE mailroom.job ADD priority integer;'];
// The longest upgrade, which passes through every later version, and the one from release 0.1.0.
const UPGRADABLE = ['0005', '0016'].map((number) =>
  VERSIONS.find((version) => version.startsWith(number)),
);

test('apps require the newest version, and versions count up from 1', () => {
  expect(VERSIONS.map((name) => parseInt(name, 10))).toEqual(
    Array.from({ length: REQUIRED_SCHEMA_VERSION }, (_, index) => index + 1),
  );
});

eachDialect((install, systems) => {
  describe('migrating', () => {
    test('run concurrently and then again, it applies each script once', async () => {
      const system = await systems.empty();
      const owners = await Promise.all([1, 2, 3].map(() => Database.connect(system.ownerUrl)));
      for (const owner of owners) system.onClose(() => owner.close());

      const runs = await Promise.all(owners.map((owner) => migrate(owner, MIGRATIONS)));
      const ledger = await system.tables.rows('schema_script');

      expect(runs.flatMap(({ versions }) => versions)).toEqual(VERSIONS);
      expect(runs.flatMap(({ routines }) => routines).sort()).toEqual(
        ledger.flatMap(({ type, name }) => (type === 'routine' ? [name] : [])).sort(),
      );
      expect(await migrate(system.owner, MIGRATIONS)).toEqual(NOTHING);
      expect(await system.tables.rows('schema_script')).toEqual(ledger);
    });

    test('an edited version is refused, but other line endings are no edit', async () => {
      const { system } = await install();
      const release = new Release(system);
      const version = `versions/${VERSIONS[1]}`;

      release.edit(version, (sql) => sql.replaceAll(/\r?\n/g, '\r\n'));
      expect(await release.migrate()).toEqual(NOTHING);

      release.edit(version, (sql) => `${sql}-- Edited.\n`);
      await expect(release.migrate()).rejects.toThrow(`${VERSIONS[1]} was edited`);
    });

    test('a changed routine is applied again, alone, and keeps its grant', async () => {
      const { system } = await install();
      const release = new Release(system).edit(ROUTINE, (sql) => `-- Changed.\n${sql}`);

      expect(await release.migrate()).toEqual({ versions: [], routines: ['describe_schema'] });
      expect(await (await system.as('api')).call(describeSchema, THIS_BUILD)).not.toEqual([]);
    });

    test('a script that fails is named, and nothing of its run is applied', async () => {
      const { system, tables } = await install();
      const before = await tables.rows('schema_script');
      const release = new Release(system).write(...ADD_COLUMN);
      release.write('versions/9002-faulty', 'DELETE FROM mailroom.no_such_table;');

      await expect(release.migrate()).rejects.toThrow(
        '9002-faulty failed, and nothing was applied',
      );

      expect(await tables.rows('schema_script')).toEqual(before);
      await expect(tables.rows('job', { priority: 1 })).rejects.toThrow('priority');
    });

    test('a routine whose file is renamed or deleted is dropped', async () => {
      const { system, tables } = await install();
      const release = new Release(system);
      const spare = release.read(ROUTINE).replaceAll('describe_schema', 'spare');
      await release.write('routines/processes/spare', spare).migrate();
      const callSpare = () => system.owner.call({ ...describeSchema, name: 'spare' }, THIS_BUILD);
      expect(await callSpare()).not.toEqual([]);

      await migrate(system.owner, MIGRATIONS);

      await expect(callSpare()).rejects.toThrow('spare');
      expect(await tables.rows('schema_script', { name: 'spare' })).toEqual([]);
    });

    test('a breaking version lets routines change shape, and turns older builds away', async () => {
      const { system } = await install();
      const release = new Release(system)
        .write('versions/9001-breaking', '-- Nothing but routines.')
        .edit('routines/jobs/job_summary', (sql) =>
          sql.replace('SELECT id, workspace_id', 'SELECT workspace_id, id'),
        );

      await release.migrate();

      const api = await system.as('api');
      await expect(requireSchema(api)).rejects.toThrow(/too old for the schema.* 9001 or later/);
      expect(await api.call(describeSchema, { builtFor: 9001 })).not.toEqual([]);
    });

    test('a build that names no version is turned away too', async () => {
      const { system } = await install();

      const asking = (await system.as('api')).call({ ...describeSchema, parameters: {} }, {});

      await expect(asking).rejects.toThrow('too old for the schema');
    });

    test('an older release does not migrate a newer schema', async () => {
      const { system } = await install();
      await new Release(system).write(...ADD_COLUMN).migrate();

      await expect(migrate(system.owner, MIGRATIONS)).rejects.toThrow(/9001.*does not know/);
    });
  });

  describe('upgrading', () => {
    const BACKFILL = 'UPDATE mailroom.job SET priority = 0;';
    const withPriorities = (system, backfill) =>
      new Release(system).write(...ADD_COLUMN).write(
        'versions/9002-required-priority',
        `${backfill}
         ALTER TABLE mailroom.job ADD CONSTRAINT has_priority CHECK (priority IS NOT NULL);`,
      );

    test.each(UPGRADABLE)('work left at version %s is finished on the newest', async (from) => {
      const system = await systems.empty();

      expect(await upgrade(system, from, new Release(system))).toEqual(EXPECTED_ENDINGS);
    });

    test('an owner who has lost the marker role has it back before a version reads old rows', async () => {
      const { system, tables } = await install();
      await system.upload();
      const { username } = new URL(system.ownerUrl);
      await system.owner.query(system.server.removeFromRole('mailroom_background', username));
      const backfill = `${system.server.setContext('background', 'on')}; ${BACKFILL}`;

      await withPriorities(system, backfill).migrate();

      expect(await tables.rows('job')).toMatchObject([{ priority: 0 }]);
    });

    test('deliveries that had the usual ceiling get their own, open jobs included', async () => {
      const system = await systems.empty();
      await new Release(system).endingAt(UPGRADABLE[0]).migrate();
      await plantOldStates(system);
      await system.owner.query(
        `INSERT INTO mailroom.job_kind (kind, queue, role_name, max_attempts, dispatch_window, state)
         VALUES ('delivery', 'mailroom-delivery', 'none', 5, 64, 'enabled')`,
      );
      await system.tables.update('job', { kind: 'delivery', max_attempts: 5 });

      await new Release(system).migrate();

      const ceilings = async (table, where) => [
        ...new Set((await system.tables.rows(table, where)).map((row) => row.max_attempts)),
      ];
      expect(await ceilings('job_kind', { kind: 'delivery' })).toEqual([92]);
      expect(await ceilings('job', { status: 'queued' })).toEqual([92]);
      expect(await ceilings('job', { status: 'running' })).toEqual([92]);
      expect(await ceilings('job', { status: 'succeeded' })).toEqual([5]);
    });

    test('bytes that were stored before there were limits count against them', async () => {
      const system = await systems.empty();
      await new Release(system).endingAt(UPGRADABLE[0]).migrate();
      await plantOldStates(system);

      await new Release(system).migrate();

      const sum = async (table, column) =>
        (await system.tables.rows(table)).reduce((total, row) => total + Number(row[column]), 0);
      expect(await sum('blob', 'size')).toBeGreaterThan(0);
      expect(await sum('stored_total', 'bytes')).toBe(await sum('blob', 'size'));
    });

    test('bytes that the last scan could not read are known as refused', async () => {
      const system = await systems.empty();
      await new Release(system).endingAt(UPGRADABLE[0]).migrate();
      await plantOldStates(system);

      await new Release(system).migrate();

      const refusals = (await system.tables.rows('blob')).map(({ refusal }) => refusal);
      expect(refusals.filter(Boolean)).toEqual(['encrypted']);
    });

    test('a version that suits only an empty database is caught', async () => {
      const empty = await systems.empty();
      const used = await systems.empty();

      // The policies bind the owner too, so this backfill sees no row.
      await withPriorities(empty, BACKFILL).migrate();
      const upgrading = upgrade(used, UPGRADABLE[0], withPriorities(used, BACKFILL));

      await expect(upgrading).rejects.toThrow(/9002.*has_priority/);
    });

    test('the same version passes once its backfill crosses workspaces', async () => {
      const system = await systems.empty();
      const backfill = `${system.server.setContext('background', 'on')}; ${BACKFILL}`;

      const endings = await upgrade(system, UPGRADABLE[0], withPriorities(system, backfill));

      expect(endings).toEqual(EXPECTED_ENDINGS);
    });

    test('an app works on, and restarts, when a newer schema grants it one more routine', async () => {
      const { system } = await install();
      const apps = await BuiltApps.start(system);
      const scan = async () => (await apps.finish((await system.upload()).jobId)).status;
      expect(await scan()).toBe('succeeded');

      const newer = new Release(system).write(...ADD_COLUMN);
      const routine = newer.read(ROUTINE).replaceAll('describe_schema', 'newer_routine');
      const granted = routine.replace('TO mailroom_process', 'TO mailroom_scanner');
      await newer.write('routines/newer/newer_routine', granted).migrate();
      const login = await system.as('scan-worker');
      expect(
        await login.call({ ...describeSchema, name: 'newer_routine' }, THIS_BUILD),
      ).not.toEqual([]);
      expect(await scan()).toBe('succeeded');

      await apps.restart('scan-worker');
      expect(await scan()).toBe('succeeded');
    });
  });
});
