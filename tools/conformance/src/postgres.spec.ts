import { randomUUID } from 'node:crypto';
import { certifyDatabase } from '@mailroom/capability';
import { migrate } from '@mailroom/database';
import { deletionRoutines } from '@mailroom/documents';
import { removalRoutines } from '@mailroom/provisioning';
import { MIGRATIONS, giveVerdict, until, useSystems } from '@mailroom/testing';
import { SPLITTER } from './output-calls';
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

  // SQL Server commits each job by itself, so it never holds two documents.
  test("ending a removed kind's jobs does not deadlock with the deletion of a family", async () => {
    const system = await systems.install({ workers: [SPLITTER] });
    const { owner, tables } = system;
    const workspaceId = await system.createWorkspace();
    const uploads = [await system.upload('a', workspaceId), await system.upload('b', workspaceId)];
    for (const upload of uploads) await giveVerdict(system, upload);
    const [child, parent] = uploads.map(({ documentId }) => documentId).sort();
    await tables.update('document', { parent_id: parent }, { id: child });
    await owner.call(removalRoutines.remove, { kind: 'split' });
    const deleter = await system.connect(system.ownerUrl);
    const blocked = 'SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY (pg_blocking_pids(pid))';
    // A deadlock's victim is run again, so only these counts would show one.
    const runs = { removal: 0, deletion: 0 };
    let removal;
    let hasEnded = false;

    await deleter.atomically(async () => {
      runs.deletion += 1;
      await deleter.dialect.enterWorkspace(deleter.query, workspaceId);
      await deleter.query('SELECT FROM mailroom.document WHERE id = $1 FOR NO KEY UPDATE', [
        parent,
      ]);
      removal ??= owner
        .atomically(() => {
          runs.removal += 1;
          return owner.callOne(removalRoutines.endJobs, { kind: 'split', limit: 100 });
        })
        .finally(() => (hasEnded = true));
      await until(async () => hasEnded || (await deleter.query(blocked)).length > 0);
      const request = { workspaceId, documentId: parent, correlationId: randomUUID() };
      await deleter.call(deletionRoutines.deleteDocument, request);
    });
    await removal;

    expect(runs).toEqual({ removal: 1, deletion: 1 });
    const cancelled = { status: 'cancelled' };
    expect(await tables.rows('job', { kind: 'split' })).toMatchObject([cancelled, cancelled]);
  });

  // No hint passes a pooler.
  if (process.env.MAILROOM_TEST_POOLER !== 'true') {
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
  }

  test('no routine leaves anything in its session, and only bookkeeping commits lazily', async () => {
    const { owner } = await systems.install();
    const routines = await owner.query(`
      SELECT proname AS name, prosrc AS body FROM pg_proc
      WHERE pronamespace = 'mailroom'::regnamespace ORDER BY 1`);
    const matching = (pattern) =>
      routines.filter(({ body }) => pattern.test(body)).map(({ name }) => name);

    expect(matching(/set_config\([^;]*, false\)|advisory_lock|\bLISTEN\b|\bTEMP(ORARY)? /)).toEqual(
      [],
    );
    expect(matching(/synchronous_commit/)).toEqual(['commit_lazily']);
    const lazy = matching(/commit_lazily\(/);
    expect(lazy).toEqual([
      'allow_uploads',
      'announce_resumable_block',
      'begin_rescan',
      'begin_scan',
      'claim_outbox',
      'finalize_outbox',
      'poll_jobs',
      'record_heartbeat',
      'release_uploads',
      'renew_outbox_claim',
      'report_signatures',
    ]);
    // A caller's whole transaction would be lazy too.
    expect(matching(new RegExp(`\\b(${lazy.join('|')})\\(`))).toEqual([]);
  });

  test("the owner holds ADMIN OPTION on every role and login, and none of the apps' rights", async () => {
    const system = await systems.install();
    const login = new URL(system.credentials['scan-worker'].DATABASE_URL).username;

    const held = await system.owner.query(
      `SELECT rolname, pg_has_role(oid, 'MEMBER WITH ADMIN OPTION') AS admin, pg_has_role(oid, 'USAGE') AS rights
       FROM pg_roles WHERE rolname <> 'mailroom_background' AND pg_has_role($1::name, oid, 'MEMBER')`,
      [login],
    );

    expect(held.map(({ rolname }) => rolname)).toEqual(
      expect.arrayContaining([login, 'mailroom_runs_scan_worker']),
    );
    expect(held.filter(({ admin, rights }) => !admin || rights)).toEqual([]);
  });

  test('provisioning again leaves the verifiers that a pooler has cached', async () => {
    const system = await systems.install();
    const superuser = await system.connect(system.server.administratorUrl(system.ownerUrl));
    const verifiers = () =>
      superuser.query('SELECT rolname, rolpassword FROM pg_authid ORDER BY 1');
    const before = await verifiers();

    await system.provision();

    expect(await verifiers()).toEqual(before);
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
