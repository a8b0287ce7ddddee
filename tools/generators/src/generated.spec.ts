// Runs docs/workers.md and docs/pipelines.md in one copy of the checkout, on one stack.
import { mkdirSync, readFileSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { installationRoot } from '@mailroom/local-services';
import { until } from '@mailroom/testing';
import { withRegistryOf } from './fixtures/registry';
import { RunningStack } from './fixtures/running-stack';
import { ScratchCheckout } from './fixtures/scratch-checkout';

const SLOW = 600_000;
const page = (name) => readFileSync(join(installationRoot(), 'docs', name), 'utf8');
const blocks = (text, language) =>
  [...text.matchAll(new RegExp(`^\`{3}${language}\\n(.*?)^\`{3}`, 'gms'))].map(
    ([, block]) => block,
  );
const lines = (text) => text.split('\n').filter(Boolean);

const manual = page('workers.md');
const tutorial = page('pipelines.md');
const [starting, making, removing] = blocks(tutorial, 'sh').map(lines);
// The prefix leaves the manual's names free for its readers.
const commands = [...manual.matchAll(/^npx (nx g \S+) ([a-z-]+) (.*)$/gm)].map(
  ([, generator, name, options]) =>
    `${generator} trial-${name} ${options.replace('output.', 'output.trial-')}`.split(/ +/),
);
const apps = commands.map(([, , , name]) => `${name}-worker`);
const folders = apps.map((app) => `apps/${app}`);
// These are built, and run on the stack. The others meet real servers in their own tests.
const KINDS = ['trial-word-count', 'trial-word-stats', 'trial-gzip'];
const [CONTENT, CHAINED, FILE] = KINDS;

let checkout;
let stack;
const read = (path) => readFileSync(checkout.at(path), 'utf8');
const write = (path, text) => writeFileSync(checkout.at(path), text);

beforeAll(async () => {
  checkout = new ScratchCheckout();
  for (const command of commands) await checkout.succeed(command);

  const example = `${folders[0]}/src/example`;
  mkdirSync(checkout.at(example));
  for (const code of blocks(manual, 'ts')) write(`${example}/${/src\/(\S+)/.exec(code)[1]}`, code);
  // The rest of the checkout has its own checks.
  const include = [...folders, 'apps/invoice-worker'].map((folder) => `${folder}/src`);
  write('tsconfig.json', JSON.stringify({ ...JSON.parse(read('tsconfig.json')), include }));

  await Promise.all(
    KINDS.map((kind) =>
      checkout.succeed(['node', 'tools/build/bundle.mjs', `apps/${kind}-worker`]),
    ),
  );
  // What `npm start` does first would install over the linked packages.
  const [, setting, value, option] = /^(\w+)=(\S+) npm start -- (\S+)$/.exec(starting[0]);
  stack = await RunningStack.up(checkout, [option], { [setting]: value });
}, SLOW);
afterAll(async () => {
  await stack?.stop();
  checkout.remove();
});

describe('what the generator writes', () => {
  test('has a handler of under 20 lines, and answers twelve questions', () => {
    for (const [, , , kind] of commands) {
      expect(lines(read(`apps/${kind}-worker/src/${kind}.ts`)).length).toBeLessThan(20);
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
    expect(read('docker/kubernetes/scaling/kustomization.yaml')).toContain(
      `- workers/${app}.yaml\n`,
    );
    const kind = app.replace(/-worker$/, '');
    expect(read(`docker/kubernetes/scaling/workers/${app}.yaml`)).toContain(`{kind="${kind}"}`);
  });

  test('leaves a lockfile that `npm ci` accepts with no network', async () => {
    const command = ['npm', 'ci', '--dry-run', '--offline', '--ignore-scripts', '--no-audit'];
    const said = await checkout.succeed(command, checkout.packageFiles());
    for (const app of apps) expect(said).toContain(`@mailroom/${app}`);
  });

  test('cannot be overwritten by running it again', async () => {
    const handler = `${folders[0]}/src/${CONTENT}.ts`;
    const before = [read(handler), read('package-lock.json')];

    const { ok, stdout, stderr } = await checkout.run([...commands[0], '--output', 'file']);

    expect([ok, stdout + stderr]).toEqual([false, expect.stringContaining('is taken')]);
    expect([read(handler), read('package-lock.json')]).toEqual(before);
  });
});

describe('on one stack, with no edit', () => {
  const envOf = (kind) => stack.file.processes[`${kind}-worker`].env;
  const storageOf = (kind) =>
    Object.entries(envOf(kind))
      .filter(([name]) => /^(BLOB|QUEUE)_/.test(name))
      .map(([, url]) => new URL(url).pathname.split('/').at(-1))
      .sort();

  test('each worker has its own login, its own queues, and only the blobs that it needs', () => {
    for (const kind of KINDS) {
      const login = new URL(envOf(kind).DATABASE_URL).username;
      expect(login).toContain(`_${kind.replaceAll('-', '_')}_worker_`);
    }
    const queues = (kind) => [`mailroom-${kind}`, `mailroom-${kind}-poison`];
    expect(KINDS.map(storageOf)).toEqual([
      [...queues(CONTENT), 'mailroom-uploads'],
      queues(CHAINED),
      [`mailroom-${FILE}`, ...queues(FILE), 'mailroom-uploads'],
    ]);
  });

  test('each output is served, and each attempt is counted', async () => {
    const id = await stack.upload('one two three');

    expect(await (await stack.output(id, CONTENT)).json()).toEqual({ words: 3 });
    expect(await (await stack.output(id, CHAINED)).json()).toEqual({ keys: ['words'] });
    const file = await stack.output(id, FILE);
    expect(file.headers.get('content-type')).toBe('application/gzip');
    expect(gunzipSync(await file.arrayBuffer()).toString()).toBe('one two three');
    for (const kind of KINDS) {
      expect(await stack.metrics(`${kind}-worker`)).toContain(
        `mailroom_job_claims_total{kind="${kind}",outcome="claimed"} 1`,
      );
    }
  });

  test('a pause holds a job, as `explain` and the reconciler show, until a resume', async () => {
    await stack.mailroom('pause', CHAINED);
    const id = await stack.upload('four five');
    await stack.output(id, CONTENT);
    // It measures as it starts. A short interval would keep it busy all through this file.
    stack.kill('reconciler');
    const backlog = `mailroom_backlog_jobs{kind="${CHAINED}"} 1`;
    await until(async () => (await stack.metrics('reconciler').catch(() => '')).includes(backlog));

    const { jobs } = await stack.mailroom('explain', id);
    const paused = jobs.filter(({ diagnosis }) => diagnosis.code === 'paused');
    expect(paused.map(({ kind }) => kind)).toEqual([CHAINED]);

    await stack.mailroom('resume', CHAINED);
    for (const kind of KINDS) expect((await stack.output(id, kind)).status).toBe(200);
    const report = await stack.mailroom('reconcile');
    expect(report).toMatchObject({ findings: [], errors: [] });
    expect(report.kinds.map(({ kind }) => kind)).toEqual(expect.arrayContaining(KINDS));
    expect(report.containers).toContainEqual(
      expect.objectContaining({ container: `mailroom-${FILE}`, blobs: 2 }),
    );
  });
});

describe('under --watch', () => {
  const app = `${CONTENT}-worker`;
  const handler = `apps/${app}/src/${CONTENT}.ts`;
  const manifest = `apps/${app}/manifest.json`;
  const count = async (text) => (await stack.output(await stack.upload(text), CONTENT)).json();

  test('a broken build and a refused manifest are explained, and the old process works on', async () => {
    const [goodHandler, goodManifest] = [handler, manifest].map(read);
    const kept = `Left ${app} unchanged`;

    const broken = await stack.follows(() => write(handler, 'export class {'), kept);
    const cyclic = await stack.follows(() => {
      write(
        manifest,
        goodManifest
          .replace('document_version.clean', `output.${CHAINED}`)
          .replace('content_worker', 'output_worker'),
      );
      write(handler, goodHandler);
    }, kept);

    expect(broken).toEqual({ said: expect.stringContaining(`${CONTENT}.ts`), started: [] });
    expect(cyclic).toEqual({
      said: expect.stringContaining(`${CONTENT}, ${CHAINED}`),
      started: [],
    });
    expect(read(`dist/${manifest}`)).toBe(goodManifest);
    expect(await count('a b')).toEqual({ words: 2 });
    await stack.follows(() => write(manifest, goodManifest), 'came out the same');
  });

  test('an edit to a handler restarts that worker alone, with the new code', async () => {
    const edit = () =>
      write(handler, read(handler).replace('too_large', 'edited').replace('10_000_000', '100'));

    const { started } = await stack.follows(edit, `Started ${app}.`);

    expect(started).toEqual([app]);
    expect(await count('a'.repeat(101))).toMatchObject({ reason: 'edited' });
  });
});

describe('the tutorial', () => {
  const folder = 'apps/invoice-worker';
  const [handler, constants] = blocks(tutorial, 'ts').map((code) => {
    const [, path, text] = /^\/\/ (\S+)\n(.*)$/s.exec(code);
    return { path, text };
  });
  const [rules] = blocks(tutorial, 'json');

  beforeAll(async () => {
    await checkout.succeed(['git', 'init']);
    await checkout.succeed(['git', 'add', '--all']);

    const [generate, install] = making;
    const started = 'Started invoice-worker.';
    await stack.follows(() => checkout.type(generate), started);
    await withRegistryOf(install.split(' ').at(-1), checkout, () => checkout.type(install));
    await stack.follows(() => write(handler.path, handler.text), started);
    write(
      constants.path,
      read(constants.path).replace(/^const input.*\n.*\n/m, () => constants.text),
    );
  }, SLOW);

  test('has its reader write under 30 lines, rules and test included', () => {
    expect(lines(handler.text + constants.text + rules).length).toBeLessThan(30);
  });

  test("takes a mail's invoice through its worker to two fields and a signed webhook", async () => {
    const [command, ...printed] = lines(blocks(tutorial, 'console')[0]);
    write('rules.json', rules);

    const said = lines(
      await checkout
        .type(command.replace('$ ', ''))
        .finally(() => rmSync(checkout.at('rules.json'))),
    );

    expect(said.slice(0, -1)).toEqual(printed);
    const mailId = said.at(-1).replace('Uploaded ', '');
    const { items } = await (await stack.request(`/documents?parentId=${mailId}`)).json();
    expect(items).toMatchObject([
      {
        name: 'invoice.pdf',
        fields: { number: 'INV-2048', total: 1234.5 },
        currentVersion: { securityStatus: 'clean', engine: { name: 'clamav' } },
      },
    ]);
    const jobs = await (await stack.request('/jobs?kind=invoice')).json();
    expect(jobs.items).toHaveLength(1);
    expect(await checkout.type(`npx mailroom explain ${mailId} --data-dir .mailroom`)).toMatch(
      /\nChain\n[^]*\n {6}unpack +on request +done\n {8}scan +of child [^]*\n {14}invoice +on request +done\n/,
    );
  });

  test(
    "its worker and the manual's pass Prettier, tsc, ESLint and their own tests",
    async () => {
      const all = [...folders, folder];
      const unbuilt = commands.map(([, , , kind]) => kind).filter((kind) => !KINDS.includes(kind));
      // The test kit has tests of its own for each fault.
      const chosen = `^it |^(invoice|${unbuilt.join('|')}) .* after a duplicate`;
      const cache = `--cacheDirectory=${checkout.at('dist/jest')}`;
      // As one suite, since Jest would load the test kit anew for each.
      const suite = 'apps/workers.spec.ts';
      const specs = all
        .flatMap((app) =>
          readdirSync(checkout.at(app), { recursive: true }).map((path) => join(app, path)),
        )
        .filter((path) => path.endsWith('.spec.ts'));
      write(suite, specs.map((path) => `import '../${path}';\n`).join(''));

      const [tested] = await Promise.all([
        checkout.succeed(['jest', '--runInBand', cache, '-t', chosen, suite]),
        checkout.succeed(['prettier', '--check', 'docker', ...all]),
        checkout.succeed(['tsc', '--project', 'tsconfig.json']),
        checkout.succeed(['eslint', '--max-warnings', '0', ...all]),
      ]).finally(() => rmSync(checkout.at(suite)));

      expect(specs).toHaveLength(all.length + 1);
      expect(tested).toContain(` ${all.length + 3 + unbuilt.length + 1} passed, `);
    },
    SLOW,
  );

  test('removes its worker without a trace, and `doctor` names it until then', async () => {
    const [fromCheckout, fromInstallation, doctor] = removing;
    // As `npm install` links it.
    symlinkSync(`../../${folder}`, checkout.at('node_modules/@mailroom/invoice-worker'));

    await stack.follows(() => checkout.type(fromCheckout), 'Stopped invoice-worker');
    await expect(checkout.type(doctor)).rejects.toThrow('--remove invoice');
    await checkout.type(fromInstallation);

    expect(await checkout.type(doctor)).not.toContain('invoice');
    expect(await checkout.succeed(['git', 'diff'])).toBe('');
    expect(await checkout.succeed(['git', 'ls-files', '--others', '--exclude-standard'])).toBe('');
    expect(readdirSync(checkout.at('node_modules/@mailroom'))).not.toContain('invoice-worker');
    const id = await stack.upload('after the removal');
    expect((await stack.output(id, 'invoice')).status).toBe(404);
    expect((await stack.output(id, CHAINED)).status).toBe(200);
    expect(await stack.mailroom('reconcile')).toMatchObject({ findings: [], errors: [] });
  });

  test('stops a worker whose kind is removed while its source stays', async () => {
    await stack.follows(() => stack.mailroom('provision', '--remove', 'unpack'), 'Stopped unpack');

    expect(Object.keys(stack.file.processes)).not.toContain('unpack-worker');
  });
});
