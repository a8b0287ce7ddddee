import { cpSync, existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { APPS, at, output, read } from './fixtures/checkout';
import { describeWith } from './fixtures/describe-with';

const OWNER_SECRETS = {
  DATABASE_PASSWORD: 'the-database-password',
  STORAGE_KEY: 'the-storage-key',
};

describeWith('docker-compose', 'the Compose files', (compose) => {
  // A copy, without the .env and settings.env of whoever runs Compose in this checkout.
  let root;
  beforeAll(() => {
    root = realpathSync(mkdtempSync(join(tmpdir(), 'mailroom-compose-')));
    const filter = (path) => !path.endsWith('.env');
    cpSync(at('docker'), join(root, 'docker'), { recursive: true, filter });
  });
  afterAll(() => rmSync(root, { recursive: true }));

  async function config(settings) {
    const args = ['--file', join(root, 'docker/compose.yaml'), 'config', '--format', 'json'];
    return JSON.parse(await output(compose, args, settings)).services;
  }

  test.each(['DATABASE_PASSWORD', 'STORAGE_KEY', 'ACCEPT_EULA'])('%s has no default', (name) =>
    expect(config({ ...OWNER_SECRETS, ACCEPT_EULA: 'Y', [name]: undefined })).rejects.toThrow(name),
  );

  describe.each([
    ['mssql', { ACCEPT_EULA: 'Y' }],
    ['postgres', { DATABASE: 'postgres' }],
  ])('with %s', (dialect, choice) => {
    let services;
    const namesOf = (matches) =>
      Object.keys(services)
        .filter((name) => matches(services[name]))
        .sort();
    const waitsFor = (name) =>
      Object.keys(services[name].depends_on ?? {}).flatMap((next) => [next, ...waitsFor(next)]);

    beforeAll(async () => {
      services = await config({
        ...OWNER_SECRETS,
        ...choice,
        CLAMAV_MIRROR: 'https://mirror.test',
      });
    });

    test('every app has a service that builds it', () => {
      const built = namesOf(({ build }) => build?.target === 'app');
      expect(built).toEqual(APPS);
      expect(built.map((name) => services[name].build.args.APP)).toEqual(APPS);
    });

    test.each(APPS)('%s mounts its own secrets, read-only, and nothing shared', (app) => {
      const isScratch = ({ type, source }) => type === 'volume' && source === undefined;
      expect(services[app].volumes.filter((volume) => !isScratch(volume))).toEqual([
        {
          type: 'volume',
          source: 'secrets',
          target: services[app].environment.SECRETS_DIR,
          read_only: true,
          volume: { subpath: app, nocopy: true },
        },
      ]);
      expect(services[app].volumes_from).toBeUndefined();
    });

    test("only the servers and the one-shot steps hold the owner's credentials", () => {
      const holding = (secret) => namesOf((service) => JSON.stringify(service).includes(secret));
      expect(holding(OWNER_SECRETS.STORAGE_KEY)).toEqual(['azurite', 'provision']);
      expect(['create-database', 'database', 'migrate', 'provision']).toEqual(
        expect.arrayContaining(holding(OWNER_SECRETS.DATABASE_PASSWORD)),
      );
      expect(holding('"source":"secrets"')).toEqual([...APPS, 'provision'].sort());
    });

    test('apps start only after the database is migrated and provisioned', () => {
      for (const step of ['migrate', 'provision']) {
        expect(new URL(services[step].environment.DATABASE_URL).protocol).toBe(`${dialect}:`);
      }
      for (const app of APPS) {
        expect(services[app].depends_on.provision.condition).toBe('service_completed_successfully');
      }
      expect(waitsFor('provision')).toEqual(expect.arrayContaining(['migrate', 'azurite']));
      expect(waitsFor('migrate')).toContain('database');
    });

    test.each(APPS)('%s is unprivileged, and has time to drain', (app) => {
      const { stop_grace_period: grace, environment } = services[app];
      expect(services[app]).toMatchObject({ read_only: true, cap_drop: ['ALL'] });
      expect(parseInt(grace)).toBeGreaterThan(Number(environment.DRAIN_SECONDS));
    });

    test('every build and mounted file exists', () => {
      for (const { build, volumes = [] } of Object.values(services)) {
        const binds = volumes.filter(({ type }) => type === 'bind');
        expect(binds.filter(({ source }) => !existsSync(source))).toEqual([]);
        if (!build) continue;
        expect(build.context).toBe(root);
        expect(read(build.dockerfile)).toContain(` AS ${build.target}\n`);
      }
    });

    test('only the API is published, and on loopback', () => {
      expect(namesOf(({ ports }) => ports)).toEqual(['api']);
      expect(services.api.ports).toMatchObject([{ host_ip: '127.0.0.1', target: 3000 }]);
    });

    test('only scan-worker can reach clamd, whose signatures come from the mirror', () => {
      const { clamd, freshclam } = services;
      expect(namesOf((service) => service.network_mode)).toEqual(['clamd', 'scan-worker']);
      expect(services['scan-worker'].network_mode).toBe(clamd.network_mode);
      expect(freshclam.environment.CLAMAV_MIRROR).toBe('https://mirror.test');
      expect(clamd.volumes).toContainEqual({ ...freshclam.volumes[0], read_only: true });
    });
  });
});
