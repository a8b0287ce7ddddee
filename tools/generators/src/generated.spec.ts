// Runs the commands and the example of docs/workers.md in a copy of the checkout.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { installationRoot } from '@mailroom/local-services';
import { until } from '@mailroom/testing';
import { RunningStack } from './fixtures/running-stack';
import { ScratchCheckout } from './fixtures/scratch-checkout';

const SLOW = 600_000;
const manual = readFileSync(join(installationRoot(), 'docs/workers.md'), 'utf8');
// The prefix leaves the manual's names free for its readers.
const commands = [...manual.matchAll(/^npx (nx g \S+) ([a-z-]+) (.*)$/gm)].map(
  ([, generator, name, options]) => `${generator} trial-${name} ${options}`.split(/ +/),
);
const apps = commands.map(([, , , name]) => `${name}-worker`);
const folders = apps.map((app) => `apps/${app}`);
const [CONTENT, TEXT, FILE] = ['trial-word-count', 'trial-text-count', 'trial-gzip'];
const KINDS = [CONTENT, TEXT, FILE];

let checkout;
const read = (path) => readFileSync(checkout.at(path), 'utf8');

beforeAll(async () => {
  checkout = new ScratchCheckout();
  for (const command of commands) await checkout.succeed(command);

  const example = checkout.at(folders[0], 'src/example');
  mkdirSync(example);
  for (const [, file, code] of manual.matchAll(/^```ts\n\/\/ src\/(\S+)\n(.*?)^```/gms)) {
    writeFileSync(join(example, file), code);
  }
  // The rest of the checkout has its own checks.
  const include = folders.map((folder) => `${folder}/src`);
  const tsconfig = JSON.stringify({ ...JSON.parse(read('tsconfig.json')), include });
  writeFileSync(checkout.at('tsconfig.json'), tsconfig);
}, SLOW);
afterAll(() => checkout.remove());

describe('what the generator writes', () => {
  test('has a handler of under 15 lines, and answers twelve questions', () => {
    for (const [, , , kind] of commands) {
      expect(read(`apps/${kind}-worker/src/${kind}.ts`).split('\n').length).toBeLessThan(15);
      const readme = read(`apps/${kind}-worker/README.md`);
      expect(readme.match(/^\d+\. +\*\*.*\?\*\*/gm)).toHaveLength(12);
      expect(readme).not.toMatch(/<%|&#?\w+;|undefined|false/);
    }
  });

  test.each(apps)('deploys %s as a built-in worker is deployed', (app) => {
    for (const path of ['compose/apps/APP.yaml', 'kubernetes/apps/APP/kustomization.yaml']) {
      const of = (name) => read(`docker/${path.replace('APP', name)}`).replaceAll(name, 'APP');
      expect(of(app).replace(/\s/g, '')).toBe(of('purge-worker').replace(/\s/g, ''));
    }
    expect(read('docker/compose.yaml')).toContain(`\n  - compose/apps/${app}.yaml\n`);
    expect(read('docker/kubernetes/kustomization.yaml')).toContain(`\n  - apps/${app}\n`);
  });

  test('leaves a lockfile that `npm ci` accepts with no network', async () => {
    const command = ['npm', 'ci', '--dry-run', '--offline', '--ignore-scripts', '--no-audit'];
    const said = await checkout.succeed(command, checkout.packageFiles());
    for (const app of apps) expect(said).toContain(`@mailroom/${app}`);
  });

  test.each([
    ['prettier', ['--check', 'docker', ...folders]],
    ['tsc', ['--project', 'tsconfig.json']],
    ['eslint', ['--max-warnings', '0', ...folders]],
  ])(
    'passes %s',
    async (program, args) =>
      expect(await checkout.run([program, ...args])).toMatchObject({ ok: true }),
    SLOW,
  );

  test(
    "passes its own tests, as the manual's example does",
    async () => {
      const cache = `--cacheDirectory=${checkout.at('dist/jest')}`;
      const said = await checkout.succeed(['jest', cache, ...folders]);
      expect(said).toContain(`Test Suites: ${apps.length + 1} passed`);
    },
    SLOW,
  );

  test('cannot be overwritten by running it again', async () => {
    const handler = `${folders[0]}/src/${CONTENT}.ts`;
    const before = [read(handler), read('package-lock.json')];

    const { ok, stdout, stderr } = await checkout.run([...commands[0], '--output', 'file']);

    expect([ok, stdout + stderr]).toEqual([false, expect.stringContaining('is taken')]);
    expect([read(handler), read('package-lock.json')]).toEqual(before);
  });
});

describe('on one stack, with no edit', () => {
  let stack;
  const envOf = (kind) => stack.file.processes[`${kind}-worker`].env;
  const storageOf = (kind) =>
    Object.entries(envOf(kind))
      .filter(([name]) => /^(BLOB|QUEUE)_/.test(name))
      .map(([, url]) => new URL(url).pathname.split('/').at(-1))
      .sort();

  beforeAll(async () => {
    const build = (kind) =>
      checkout.succeed(['node', 'tools/build/bundle.mjs', `apps/${kind}-worker`]);
    await Promise.all(KINDS.map(build));
    stack = await RunningStack.up(checkout);
  }, SLOW);
  afterAll(() => stack?.stop());

  test('each worker has its own login, its own queues, and only the blobs that it needs', () => {
    for (const kind of KINDS) {
      const login = new URL(envOf(kind).DATABASE_URL).username;
      expect(login).toContain(`_${kind.replaceAll('-', '_')}_worker_`);
    }
    const queues = (kind) => [`mailroom-${kind}`, `mailroom-${kind}-poison`];
    expect(KINDS.map(storageOf)).toEqual([
      [...queues(CONTENT), 'mailroom-uploads'],
      queues(TEXT),
      [`mailroom-${FILE}`, ...queues(FILE), 'mailroom-uploads'],
    ]);
  });

  test('each output is served, and each attempt is counted', async () => {
    const id = await stack.upload('one two three');

    expect(await (await stack.output(id, CONTENT)).json()).toEqual({ words: 3 });
    expect(await (await stack.output(id, TEXT)).json()).toEqual({ words: 3 });
    const file = await stack.output(id, FILE);
    expect(file.headers.get('content-type')).toBe('application/gzip');
    expect(gunzipSync(await file.arrayBuffer()).toString()).toBe('one two three');
    for (const kind of KINDS) {
      expect(await stack.metrics(`${kind}-worker`)).toContain(
        `mailroom_job_claims_total{kind="${kind}",outcome="claimed"} 1`,
      );
    }
  });

  test('a pause holds their jobs, as `explain` and the reconciler show, until a resume', async () => {
    await Promise.all(KINDS.map((kind) => stack.mailroom('pause', kind)));
    const id = await stack.upload('four five');
    for (const kind of KINDS) {
      const backlog = `mailroom_backlog_jobs{kind="${kind}"} 1`;
      await until(async () => (await stack.metrics('reconciler')).includes(backlog));
    }

    const { jobs } = await stack.mailroom('explain', id);
    const paused = jobs.filter(({ diagnosis }) => diagnosis.code === 'paused');
    expect(paused.map(({ kind }) => kind).sort()).toEqual(KINDS.toSorted());

    await Promise.all(KINDS.map((kind) => stack.mailroom('resume', kind)));
    for (const kind of KINDS) expect((await stack.output(id, kind)).status).toBe(200);
    const report = await stack.mailroom('reconcile');
    expect(report).toMatchObject({ findings: [], errors: [] });
    expect(report.kinds.map(({ kind }) => kind)).toEqual(expect.arrayContaining(KINDS));
    expect(report.containers).toContainEqual(
      expect.objectContaining({ container: `mailroom-${FILE}`, blobs: 2 }),
    );
  });
});
