import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import {
  freePort,
  installationRoot,
  startAzurite,
  startClamd,
  startPostgres,
  startService,
} from '@mailroom/local-services';
import { until } from '@mailroom/testing';
import { condaPrefixWith, nodePrefix } from '../node/conda-programs';
import { MAIN_JOBS_DONE, runMainJobs } from '../node/main-jobs';
import { nodeRelease } from './dockerfile';
import { ImageBuilder, baseImage, mountsOf } from './image-builder';

const APPS = readdirSync(join(installationRoot(), 'apps')).filter((app) =>
  existsSync(join(installationRoot(), 'apps', app, 'manifest.json')),
);
/** The programs of Debian's slim image that an app may start. */
const BASE_PROGRAMS = ['sh', 'env', 'rm', 'true', 'perl', 'unshare'].map(
  (name) => `/usr/bin/${name}`,
);

const folder = mkdtempSync(join(tmpdir(), 'mailroom-images-'));
const secrets = join(folder, 'secrets');
const images = {};
const operations = {};
const services = [];
let programs, apiPort, clamd, adminKey;

/** Like a container runtime's default seccomp profile, this forbids further namespaces. */
function container(image, mounts, settings, command = image.command) {
  const [uid, gid] = image.user.split(':');
  return [
    ...baseImage(programs, BASE_PROGRAMS),
    ...mountsOf(image, '--ro-bind'),
    ...mounts,
    '--remount-ro',
    '/',
    '--disable-userns',
    '--cap-drop',
    'ALL',
    '--uid',
    uid,
    '--gid',
    gid,
    '--chdir',
    image.workdir,
    ...Object.entries({ ...image.env, ...settings }).flatMap((pair) => ['--setenv', ...pair]),
    ...command,
  ];
}

const run = async (args) => (await promisify(execFile)(programs.bwrap, args)).stdout.trim();
const appMounts = (app) => ['--ro-bind', join(secrets, app), '/secrets', '--tmpfs', '/tmp'];

async function keep(starting) {
  const service = await starting;
  services.unshift(service);
  return service;
}

async function startApp(app) {
  const port = await freePort();
  operations[app] = `http://127.0.0.1:${port}`;
  const settings = {
    SECRETS_DIR: '/secrets',
    HOST: '127.0.0.1',
    PORT: String(apiPort),
    OPERATIONS_PORT: String(port),
    CLAMD_URL: clamd.url,
  };
  await keep(
    startService({
      name: app,
      command: programs.bwrap,
      args: container(images[app], appMounts(app), settings),
      env: {},
      cwd: folder,
      logFile: join(folder, `${app}.log`),
      pidFile: join(folder, `${app}.json`),
      stop: { signal: 'SIGKILL', graceMs: 1000 },
      isReady: async () => (await fetch(`${operations[app]}/readyz`)).ok,
    }),
  );
}

const reports = (app, metric) =>
  until(async () => metric.test(await (await fetch(`${operations[app]}/metrics`)).text()));

beforeAll(async () => {
  const bubblewrap = await condaPrefixWith('bubblewrap', 'bwrap', ['bubblewrap']);
  programs = { bwrap: join(bubblewrap, 'bin/bwrap'), node: await nodePrefix(nodeRelease()) };
  const builder = new ImageBuilder(join(folder, 'stages'), programs);
  images.mailroom = await builder.build('mailroom');

  // PostgreSQL runs as another user under root, so its folder cannot lie in this private one.
  const postgres = await keep(startPostgres({ directory: `${folder}-postgres`, durable: false }));
  const azurite = await keep(startAzurite({ directory: join(folder, 'azurite') }));
  clamd = await keep(startClamd({ directory: join(folder, 'clamd') }));
  const owner = {
    DATABASE_URL: postgres.ownerUrl,
    STORAGE_CONNECTION_STRING: azurite.connectionString,
  };
  const mailroom = (args, mounts = []) =>
    run(container(images.mailroom, mounts, owner, [...images.mailroom.command, ...args]));
  mkdirSync(secrets);
  await mailroom(['migrate']);
  await mailroom(['provision', '--secrets-dir', '/secrets'], ['--bind', secrets, '/secrets']);
  const workspace = await mailroom(['workspace', 'create', 'Invoices']);
  adminKey = await mailroom(['key', 'create', '--workspace', workspace, '--role', 'admin']);
  apiPort = await freePort();

  const builds = APPS.map(async (app) => (images[app] = await builder.build('app', app)));
  // If one fails, the others must end before their folder is removed.
  await Promise.allSettled(builds);
  await Promise.all(builds);
}, 900_000);

afterAll(async () => {
  for (const service of services) await service.stop();
  for (const path of [folder, `${folder}-postgres`]) rmSync(path, { recursive: true, force: true });
});

test('an app is not root, cannot write to its image, and cannot see the checkout', async () => {
  const look = `
    const write = (path) => { try { fs.writeFileSync(path, '') } catch (error) { return error.code } };
    JSON.stringify([process.getuid(), write('/new'), write('/app/main.js'), fs.existsSync(process.argv[1])])`;
  const command = ['node', '--print', look, installationRoot()];

  const seen = await run(container(images.api, appMounts('api'), {}, command));

  expect(JSON.parse(seen)).toEqual([1000, 'EROFS', 'EROFS', false]);
});

test('only ocr-worker carries Tesseract', () => {
  const carries = (app) =>
    readdirSync(images[app].root, { recursive: true }).some((path) =>
      /tesseract|traineddata/.test(path),
    );

  expect(APPS.filter(carries)).toEqual(['ocr-worker']);
});

test('every app does its main job from its image alone', async () => {
  const url = `http://127.0.0.1:${apiPort}`;
  const first = ['api', 'dispatcher'];
  for (const app of first) await startApp(app);
  // With no worker awake, the dispatcher has to announce this.
  const headers = { Authorization: `Bearer ${adminKey}` };
  await fetch(`${url}/v1/documents?name=note.txt`, { method: 'POST', headers, body: 'A note.' });
  await reports('dispatcher', /^mailroom_outbox_sends_total.*"sent"\} [1-9]/m);
  for (const app of APPS) if (!first.includes(app)) await startApp(app);

  expect(await runMainJobs(url, adminKey)).toEqual(MAIN_JOBS_DONE);
  expect(await (await fetch(url)).text()).toContain('<script');
  await reports('reconciler', /^mailroom_reconcile_last_success_timestamp_seconds [1-9]/m);
});
