import { execFile } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { samplePdf, sampleScan } from '@mailroom/extraction/samples';
import { installationRoot } from '@mailroom/local-services';
import { Sandbox } from './fixtures/mailroom';

const root = installationRoot();
const manual = readFileSync(join(root, 'docs/reference/automations.md'), 'utf8');
const block = (language) => manual.split(`\`\`\`${language}\n`)[1].split('```')[0];

const sandbox = new Sandbox();
afterAll(() => sandbox.remove());

test("the manual's invoice is cleared, read, tagged, numbered and delivered, as written", async () => {
  const [, setting, value] = /^(\w+)=(\S+) npm start\n$/.exec(block('sh'));
  const [, script, file, printed] = /^\$ node (\S+) (\S+)\n(.+)$/s.exec(block('console'));
  const size = [300, 100];
  const lines = ['Paper and Ink Supplies', 'Invoice number: INV-2048', 'Total due: 310.00'];
  const scan = await sampleScan({ size, lines }, join(root, 'dist/apps/ocr-worker/sandbox'));
  sandbox.write(file, samplePdf([{ size, scan }]));
  sandbox.write(script, block('js'));
  symlinkSync(join(root, 'node_modules'), sandbox.path('node_modules'));
  await sandbox.up([], { [setting]: value });

  const { stdout } = await promisify(execFile)(process.execPath, [script, file], {
    cwd: sandbox.folder,
    env: {},
  });

  expect(stdout).toBe(printed);
  const { apiUrl, workspaces } = sandbox.stack();
  const headers = { Authorization: `Bearer ${workspaces[0].adminKey}` };
  const get = async (path) => (await fetch(`${apiUrl}/v1${path}`, { headers })).json();
  const { items: runs } = await get('/automation-runs');
  const outcomes = [
    { outcome: 'applied' },
    { value: 'INV-2048' },
    { deliveryId: expect.any(String) },
  ];
  expect(runs).toMatchObject([
    { automationName: 'File invoices', status: 'succeeded', steps: outcomes },
  ]);
  const [run] = runs;
  expect(await get(`/automation-runs/${run.id}`)).toEqual(run);
  expect(await get(`/documents/${run.documentId}`)).toMatchObject({
    revision: 2,
    tags: ['invoice'],
    fields: { number: 'INV-2048' },
  });
  expect((await get(`/documents/${run.documentId}/text`)).pages).toMatchObject([{ source: 'ocr' }]);
}, 300_000);
