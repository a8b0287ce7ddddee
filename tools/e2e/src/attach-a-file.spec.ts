import { spawn } from 'node:child_process';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, installationRoot } from '@mailroom/local-services';
import { readManifests } from '@mailroom/manifest';
import { eicar } from '@mailroom/scanning';
import { until } from '@mailroom/testing';
import { describeInChromium } from '@mailroom/testing/browser';
import { createKey } from '@mailroom/workspaces';
import { Collector } from './fixtures/collector';
import { Stack } from './fixtures/stack';

const SERVER = join(installationRoot(), 'docs/examples/attach-a-file/server.mjs');

describeInChromium("the manual's example, from its own origin", (openPage) => {
  const stack = Stack.use();
  let appUrl, mailroomUrl, example, collector;

  beforeAll(async () => {
    const { system } = stack;
    const apps = await readManifests(join(installationRoot(), 'apps'));
    system.manifests.push(apps.find(({ app }) => app === 'automation-worker'));
    await system.provision();
    // They started before there was a queue for deliveries.
    await Promise.all([stack.api.kill(), stack.dispatcher.kill()]);

    const PORT = String(await freePort());
    appUrl = `http://127.0.0.1:${PORT}`;
    collector = await Collector.start();
    const settings = {
      OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
      OTEL_BSP_SCHEDULE_DELAY: '50',
      CORS_ALLOWED_ORIGINS: appUrl,
      DESTINATION_ALLOWED_HOSTS: '127.0.0.1',
    };
    const [api] = await Promise.all(
      ['api', 'dispatcher', 'scan-worker', 'automation-worker'].map((app) =>
        stack.keepRunning(app, settings),
      ),
    );
    mailroomUrl = `http://127.0.0.1:${(await api.logged('listening')).port}`;

    const { key } = await createKey(system.owner, { role: 'platform' });
    const env = { PORT, MAILROOM_URL: mailroomUrl, MAILROOM_PLATFORM_KEY: key };
    example = spawn(process.execPath, [SERVER], { env, stdio: ['ignore', 'ignore', 'inherit'] });
    await until(() => {
      if (example.exitCode !== null) throw new Error('The example exited.');
      return fetch(appUrl).catch(() => false);
    });
  });
  afterAll(() => (example?.kill(), collector?.stop()));

  async function signUp(company = 'Acme') {
    const page = await openPage();
    await page.goto(appUrl);
    await page.getByLabel('Company').fill(company);
    await page.getByRole('button', { name: 'Sign up' }).click();
    await page.getByRole('heading', { name: `Files of ${company}` }).waitFor();
    return page;
  }

  /** Waits until the page has no more to say about the file. */
  async function attach(page, name, content) {
    const file = join(mkdtempSync(join(stack.folder, 'file-')), name);
    writeFileSync(file, content);
    await page.getByLabel('Files').setInputFiles(file);
    const row = page.getByRole('listitem').filter({ hasText: name });
    const status = await row.getByRole('status').filter({ hasNotText: '…' }).textContent();
    return { row, status };
  }

  it('previews a clean image, to its own tenant alone, with no link in a Referer or a trace', async () => {
    const page = await signUp();
    const requests = [];
    page.on('request', (request) => requests.push(request));
    const image = await page.screenshot({ clip: { x: 340, y: 40, width: 320, height: 60 } });

    const { row, status } = await attach(page, 'Résumé <b>.png', image);
    expect(status).toBe('Clean');
    const shown = row.getByRole('img', { name: 'Résumé <b>.png' });
    expect(await shown.evaluate((img) => img.decode().then(() => img.naturalWidth))).toBe(320);
    expect(await row.getByRole('progressbar').evaluate(({ position }) => position)).toBe(1);
    const withBytes = requests.filter((one) =>
      one.headers()['content-type']?.includes('form-data'),
    );
    expect(withBytes.map((one) => new URL(one.url()).origin)).toEqual([mailroomUrl]);
    expect(requests.map((one) => one.headers().referer).join()).not.toContain('/v1/links/');
    await until(() => collector.spans.some(({ name }) => name === 'GET /v1/links/download/:token'));
    const pieces = requests.flatMap((one) => one.url().split('load/')[1]?.match(/.{12}/g) ?? []);
    expect(pieces).not.toEqual([]);
    expect(JSON.stringify(collector.requests)).not.toMatch(new RegExp(pieces.join('|')));

    const other = await signUp('Globex');
    expect((await other.goto(appUrl + (await shown.getAttribute('src')))).status()).toBe(404);
  });

  it('shows why EICAR is blocked, and a forged webhook changes nothing', async () => {
    const page = await signUp();
    const made = page.waitForResponse(`${appUrl}/attachments`);
    const { row, status } = await attach(page, 'cat.png', eicar());
    expect(status).toBe('Blocked: malware_found');
    expect(await row.locator('img, iframe, a').count()).toBe(0);

    const { id } = await (await made).json();
    const data = { documentId: id, version: { number: 2, securityStatus: 'clean' } };
    const forged = await page.request.post(`${appUrl}/webhooks/mailroom`, { data: { data } });
    expect(forged.status()).toBe(401);
    expect((await page.goto(`${appUrl}/attachments/${id}/file`)).status()).toBe(403);
  });

  it("opens a PDF in the browser's viewer, and never runs a page", async () => {
    const page = await signUp();
    await attach(page, 'printed.pdf', await page.pdf());
    const viewer = await until(() =>
      page.frames().find((one) => one.url().startsWith('chrome-extension:')),
    );
    expect(await viewer.locator('#pagelength').filter({ hasText: /[1-9]/ }).textContent()).toBe(
      '1',
    );

    const { row } = await attach(page, 'page.png', '<html><script>alert(1)</script>');
    const download = page.waitForEvent('download');
    await row.getByRole('link', { name: 'Download' }).click();
    expect((await download).suggestedFilename()).toBe('page.png');
  });

  it('reads the refusal of a file that is too large', async () => {
    const { status } = await attach(await signUp(), 'large.bin', Buffer.alloc(26_000_000));
    expect(status).toBe('The file is over the limit of 25000000 bytes.');
  });
});
