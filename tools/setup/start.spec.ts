import { spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

// A miniature checkout, with the real set-up and the real npm. Its Nx and its command only report.
const checkout = realpathSync(mkdtempSync(join(tmpdir(), 'mailroom set-up ')));

function write(path: string, content: string | object): void {
  mkdirSync(dirname(join(checkout, path)), { recursive: true });
  const text = typeof content === 'string' ? content : JSON.stringify(content);
  writeFileSync(join(checkout, path), text, { mode: 0o755 });
}

function start() {
  const { PATH, HOME } = process.env;
  const { status, stdout, stderr } = spawnSync('npm', ['start', '--silent', '--', 'a b.pdf'], {
    cwd: join(checkout, 'docs'),
    env: { PATH, HOME, npm_config_offline: 'true' },
    encoding: 'utf8',
  });
  return { status, stdout, stderr, steps: stderr.match(/^(Installing|Building)/gm) ?? [] };
}

beforeAll(() => {
  cpSync(__dirname, join(checkout, 'tools/setup'), { recursive: true });
  write('package.json', {
    engines: { node: '>=20' },
    workspaces: ['apps/*', 'tools/*'],
    scripts: { start: 'exec node tools/setup/start.mjs' },
  });
  write('docs/index.md', '');
  write('apps/api/package.json', { name: 'api' });
  write('tools/nx/package.json', { name: 'nx', bin: { nx: 'nx.sh' } });
  write(
    'tools/nx/nx.sh',
    `#!/bin/sh
     echo noise; test -e apps/api/broken.ts && exit 1
     for app in apps/*; do mkdir -p dist/$app; touch dist/$app/main.js; done`,
  );
  write(
    'tools/cli/bin/mailroom.cjs',
    'console.log(JSON.stringify([process.cwd(), ...process.argv.slice(2)])); process.exitCode = 1;',
  );
});
afterAll(() => rmSync(checkout, { recursive: true }));

it('sets up on standard error, then runs `up` where it was typed and passes on its exit code', () => {
  expect(start()).toMatchObject({
    steps: ['Installing', 'Building'],
    stdout: `${JSON.stringify([join(checkout, 'docs'), 'up', 'a b.pdf'])}\n`,
    status: 1,
  });
});

it.each([
  ['a test changed', () => write('apps/api/main.spec.ts', 'changed'), []],
  ['a source changed', () => write('apps/api/main.ts', 'changed'), ['Building']],
  ['an output is gone', () => rmSync(join(checkout, 'dist/apps/api/main.js')), ['Building']],
  [
    'an app is new',
    () => write('apps/new/package.json', { name: 'new' }),
    ['Installing', 'Building'],
  ],
  [
    'node_modules is gone',
    () => rmSync(join(checkout, 'node_modules'), { recursive: true }),
    ['Installing'],
  ],
])('does only what is needed when %s', (_what, change, steps) => {
  change();

  expect(start()).toMatchObject({ steps, status: 1 });
});

it('leaves no build of an app that was removed', () => {
  rmSync(join(checkout, 'apps/new'), { recursive: true });

  start();

  expect(existsSync(join(checkout, 'dist/apps/new'))).toBe(false);
});

it('never runs an old build after a failed one', () => {
  write('apps/api/broken.ts', '');

  expect([start(), start()]).toMatchObject(Array(2).fill({ status: 2, stdout: '' }));
});
