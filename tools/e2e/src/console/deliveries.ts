import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { verifyWebhook } from '@mailroom/client';
import { Receiver, until } from '@mailroom/testing';
import { MARKUP, button, field, follow, said } from './actions';
import type { ConsoleStack } from './console-stack';

export function testDeliveries(site: ConsoleStack): void {
  let receiver: Receiver;
  beforeAll(async () => {
    // A 500 to a first request leaves its outcome unknown.
    receiver = await Receiver.start((response) => {
      response.writeHead(receiver.requests.length === 1 ? 500 : 200).end();
    });
  });
  afterAll(() => receiver.close());
  const methods = (): string[] => receiver.requests.map(({ method }) => method);

  test("a secret is shown once, and opening a delivery's controls probes and enrols nothing", async () => {
    const { client, keys } = await site.createWorkspace();
    const page = await site.open(keys.admin, '/automations/rules/new');
    await field(page, 'Rule name').fill('Send');
    await field(page, 'Action').selectOption('Deliver to a webhook');
    await button(page, 'New webhook').press('Enter');
    await page.keyboard.insertText(`Books ${MARKUP}`);
    await field(page, 'Address').fill(`${receiver.url}/in`);
    await page.getByLabel('No, or I do not know').press('Space');
    await field(page, 'Check address').fill(`${receiver.url}/check`);
    await site.expectSound(page, 'destination');
    await page.keyboard.press('Enter');
    const secret = await field(page, 'Signing secret').inputValue();
    await site.expectSound(page, 'secret');
    await button(page, 'Done').press('Enter');
    await page.getByRole('option', { name: 'Books' }).waitFor({ state: 'attached' });
    await button(page, 'Save rule').press('Enter');
    await said(page, 'The rule is saved');

    await client.upload(new File(['text'], `${MARKUP}.txt`));
    await follow(page, 'Destinations');
    await page.getByText(`Books ${MARKUP}`, { exact: true }).waitFor();
    await site.expectSound(page, 'destinations');
    expect(await page.content()).not.toContain(secret);
    const query = { status: 'unknown' } as const;
    const held = await until(
      async () => (await client.call('GET /v1/deliveries', { query })).items[0],
    );
    const { body = '', headers = {} } = receiver.requests[0] ?? {};
    expect(await verifyWebhook({ secret, body, headers })).toMatchObject({
      data: { documentId: held.documentId },
    });

    const writes: string[] = [];
    page.on('request', (request) => {
      if (request.method() !== 'GET') writes.push(request.url());
    });
    await follow(page, 'Deliveries');
    await page.getByRole('link', { name: `${MARKUP}.txt` }).waitFor();
    await site.expectSound(page, 'deliveries');
    await follow(page, `${MARKUP}.txt`);
    await button(page, 'Send again').press('Enter');
    await page.keyboard.press('Escape');
    await page.getByText('Body', { exact: true }).press('Enter');
    await site.expectSound(page, 'delivery');
    const stored = (): Promise<typeof held> =>
      client.call('GET /v1/deliveries/{id}', { path: { id: held.id } });
    expect([writes, methods(), await stored()]).toEqual([[], ['POST'], held]);
    expect(held.check).toMatchObject({ cooldownUntil: null, background: { enabled: false } });

    await button(page, 'Check now').press('Enter');
    await said(page, 'says that it has this delivery');
    await page.getByRole('switch', { name: 'Check in the background' }).press('Space');
    await page.getByText('On', { exact: true }).waitFor();
    expect(await stored()).toMatchObject({
      status: 'unknown',
      check: { background: { enabled: true } },
    });

    await button(page, 'Send again').press('Enter');
    await button(page.getByRole('dialog'), 'Send again').press('Enter');
    await said(page, 'The destination accepted it.');
    expect(methods()).toEqual(['POST', 'GET', 'POST']);
  });
}
