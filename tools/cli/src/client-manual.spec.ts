import { execFile, spawn } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Mailroom } from '@mailroom/client';
import { freePort, installationRoot } from '@mailroom/local-services';
import { Receiver } from '@mailroom/testing';
import { describeInChromium } from '@mailroom/testing/browser';
import { Invocation, Sandbox } from './fixtures/mailroom';

const root = installationRoot();
const manual = readFileSync(join(root, 'docs/reference/client.md'), 'utf8');
const blocks = (language) =>
  [...manual.matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 'gs'))].map(([, code]) => code);
const examples = blocks('js').join('\n');

const sandbox = new Sandbox();
const installed = sandbox.path('node_modules/@mailroom/client');
const { PATH, HOME } = process.env;
const run = async (program, ...args) =>
  (await promisify(execFile)(program, args, { cwd: sandbox.folder, env: { PATH, HOME } })).stdout;

async function install() {
  await run(process.execPath, join(root, 'libs/client/build.mjs'), sandbox.path('built'));
  const archive = (await run('npm', 'pack', '--offline', './built')).trim();
  expect(manual).toContain(archive);
  mkdirSync(installed, { recursive: true });
  await run('tar', '-xzf', archive, '-C', installed, '--strip-components=1');
}

let site, mailroom;
beforeAll(async () => {
  site = await Receiver.start(async (response, { path }) => {
    const send = (type, body) => response.setHeader('Content-Type', type).end(body);
    if (path === '/browser.mjs') return send('text/javascript', readFileSync(installed + path));
    if (path !== '/upload-link') return send('text/html; charset=utf-8', blocks('html')[0]);
    const link = await mailroom.createUploadLink({ expiresIn: 600, maxBytes: 10 });
    return send('application/json', JSON.stringify(link));
  });
  const settings = { DESTINATION_ALLOWED_HOSTS: '127.0.0.1', CORS_ALLOWED_ORIGINS: site.url };
  await Promise.all([sandbox.up(['--json'], settings), install()]);
  const { apiUrl, workspaces } = sandbox.stack();
  mailroom = new Mailroom({ url: apiUrl, key: workspaces[1].memberKey });
}, 300_000);
afterAll(() => Promise.all([site.close(), sandbox.remove()]));

test('the examples print what the manual says, from the packed client', async () => {
  const { apiUrl, workspaces, platformKey } = sandbox.stack();
  const promised = [...examples.matchAll(/\/\/ => (.*)/g)].map(([, line]) => `${line}\n`);
  sandbox.write('invoice.txt', 'Invoice number: INV-2048');
  sandbox.write('examples.mjs', examples.replaceAll('4000', String(await freePort())));
  const env = {
    MAILROOM_URL: apiUrl,
    MAILROOM_KEY: workspaces[0].adminKey,
    MAILROOM_PLATFORM_KEY: platformKey,
  };

  const script = new Invocation(
    spawn(process.execPath, ['examples.mjs'], { cwd: sandbox.folder, env }),
  );
  await script
    .until(() => script.stdout.split('\n').length > promised.length)
    .finally(() => script.stop());

  expect(script.stdout).toBe(promised.join(''));
  expect(script.stderr).toContain('17 of 17');
  expect(readFileSync(sandbox.path('copy.txt'), 'utf8')).toBe('Invoice number: INV-2048');
  expect(readFileSync(sandbox.path('summary.pdf'), 'latin1')).toMatch(/^%PDF-/);
});

test('the examples are strict TypeScript, and mistakes are not', async () => {
  const mistakes = [
    "mailroom.call('GET /v1/nothing')",
    "mailroom.call('GET /v1/documents/{id}')",
    "mailroom.list('GET /v1/engine')",
    "mailroom.documents({ securityStatus: 'fine' })",
    "(error: MailroomError) => error.code === 'blocked'",
  ].map((mistake) => `// @ts-expect-error\n${mistake};\n`);
  sandbox.write('examples.mts', examples + mistakes.join(''));
  const types = ['--types', 'node', '--typeRoots', join(root, 'node_modules/@types')];
  const flags = '--noEmit --strict --skipLibCheck --module nodenext --lib es2023'.split(' ');

  const compiling = run(join(root, 'node_modules/.bin/tsc'), ...flags, ...types, 'examples.mts');

  expect(await compiling.catch(({ stdout }) => stdout || 'failed')).toBe('');
});

test('a stream becomes a new version, with more metadata than a URL holds', async () => {
  const { id } = await mailroom.upload(Buffer.from('first'), { name: 'a.txt', wait: 60 });
  const fields = { note: 'é'.repeat(10_000) };

  const next = await mailroom.uploadVersion(id, new Blob(['second']).stream(), { fields });

  expect(next).toMatchObject({ name: 'a.txt', fields, currentVersion: { number: 2, size: 6 } });
  expect(await (await mailroom.download(id, { version: 1 })).text()).toBe('first');
});

describeInChromium("the manual's page", (openPage) => {
  it.each([
    ['Hello', 'Sent Grüße.txt'],
    ['More than ten bytes', 'Failed: too_large'],
  ])('sends "%s" from another origin, and shows "%s"', async (content, outcome) => {
    const page = await openPage();
    await page.goto(site.url);
    const file = { name: 'Grüße.txt', mimeType: 'text/plain', buffer: Buffer.from(content) };

    await page.locator('input').setInputFiles(file);

    expect(await page.locator('output:not(:empty)').textContent()).toBe(outcome);
    expect(await page.locator('progress').getAttribute('value')).toBe('1');
  });
});
