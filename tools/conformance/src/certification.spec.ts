import { certifyDatabase } from '@mailroom/capability';
import { Database } from '@mailroom/database';
import { WORD_COUNT_WORKER } from '@mailroom/testing';
import { eachDialect } from './each-dialect';

const certify = async (system, app, login = app) =>
  certifyDatabase(await system.as(login), system.manifest(app));
const loginOf = (system, app) => new URL(system.credentials[app].DATABASE_URL).username;

eachDialect((install) => {
  describe('self-certification', () => {
    test('every app passes on its own login, and on no other', async () => {
      const { system } = await install({ workers: [WORD_COUNT_WORKER] });

      for (const { app } of system.manifests) {
        await expect(certify(system, app)).resolves.toBeUndefined();
        for (const other of system.manifests.filter((manifest) => manifest.app !== app)) {
          await expect(certify(system, app, other.app)).rejects.toThrow('which it must not');
        }
      }
    });

    test("no app runs on the owner's or the administrator's login", async () => {
      const { system } = await install();

      for (const url of [system.ownerUrl, system.server.administratorUrl(system.ownerUrl)]) {
        await expect(
          certifyDatabase(await system.connect(url), system.manifest('api')),
        ).rejects.toThrow('which it must not');
      }
    });

    test.each([
      [
        'can update document_version',
        (_, login) => `GRANT UPDATE ON mailroom.document_version TO ${login}`,
      ],
      [
        'can update document_version',
        () => 'GRANT UPDATE (security_status) ON mailroom.document_version TO mailroom_api',
      ],
      ['can select api_key', () => 'GRANT SELECT ON mailroom.api_key TO PUBLIC'],
      ['can update job_summary', () => 'GRANT UPDATE ON mailroom.job_summary TO mailroom_api'],
      [
        'can execute record_verdict',
        (server) => server.grantExecute('record_verdict', 'mailroom_api'),
      ],
      [
        'can execute give_up_job',
        (server) => server.grantExecute('give_up_job', 'mailroom_process'),
      ],
      [
        'can execute accept_upload by a direct grant',
        (server, login) => server.grantExecute('accept_upload', login),
      ],
      [
        'holds the role mailroom_background',
        (server, login) => server.addToRole('mailroom_background', login),
      ],
      [
        'holds the role mailroom_scanner',
        (server) => server.addToRole('mailroom_scanner', 'mailroom_api'),
      ],
      ['cannot use job_summary', () => 'REVOKE SELECT ON mailroom.job_summary FROM mailroom_api'],
    ])('an API that %s is refused, until provisioning repairs it', async (flaw, statement) => {
      const { system } = await install();
      await system.owner.query(statement(system.server, loginOf(system, 'api')));

      await expect(certify(system, 'api')).rejects.toThrow(flaw);

      await system.provision();
      await expect(certify(system, 'api')).resolves.toBeUndefined();
    });

    test('a schema that is too old is refused, with the remedy', async () => {
      const { system } = await install();
      await system.owner.query(
        `DELETE FROM mailroom.schema_script WHERE type = 'version' AND name > '0002'`,
      );

      await expect(certify(system, 'api')).rejects.toThrow(/at version 1.*mailroom migrate/);
    });
  });

  describe('provisioning', () => {
    test('run again, it keeps credentials and settings unless told otherwise', async () => {
      const { system, tables } = await install({ maxAttempts: 3, dispatchWindow: 7 });
      const before = system.credentials;
      await tables.update('job_kind', { state: 'paused' });

      await system.provision();
      expect(system.credentials).toEqual(before);
      expect(await tables.row('job_kind', { kind: 'scan' })).toMatchObject({
        max_attempts: 3,
        dispatch_window: 7,
        state: 'paused',
      });

      await system.provision({ maxAttempts: 9, disable: ['scan'] });
      expect(await tables.row('job_kind', { kind: 'scan' })).toMatchObject({
        max_attempts: 9,
        dispatch_window: 7,
        state: 'disabled',
      });
      await expect(system.provision({ enable: ['scna'] })).rejects.toThrow(
        'The kinds are: purge, scan',
      );
    });

    test('a rotated login works beside the old one until that is retired', async () => {
      const { system } = await install();
      const old = system.credentials.api.DATABASE_URL;
      const canConnect = (url) => Database.connect(url).then((database) => database.close());

      await system.provision({ rotate: true });
      expect(system.credentials.api.DATABASE_URL).not.toBe(old);
      await canConnect(old);

      await system.provision({ retire: true });
      await expect(canConnect(old)).rejects.toThrow('refused the connection');
      await expect(certify(system, 'api')).resolves.toBeUndefined();
    });

    test("one installation's login cannot enter another on the same server", async () => {
      const { system: first } = await install();
      const { system: second } = await install();
      const crossing = new URL(
        new URL(second.ownerUrl).pathname,
        first.credentials.api.DATABASE_URL,
      );

      await expect(Database.connect(crossing.href)).rejects.toThrow('refused the connection');
    });
  });
});
