import { expect, test } from '@jest/globals';
import { until } from '@mailroom/testing';
import { createKey, revokeKey } from '@mailroom/workspaces';
import { button, field, follow, said } from './actions';
import type { ConsoleStack } from './console-stack';

export function testSignIn(site: ConsoleStack): void {
  test('a link signs in, and its key stays in neither the address nor the history', async () => {
    const { keys } = await site.createWorkspace();
    const page = await site.open(keys.admin);

    expect(page.url()).toBe(`${site.url}/#/documents`);
    await page.reload();
    await page.getByRole('link', { name: 'Overview' }).waitFor();
    await page.getByRole('button', { name: 'Sign out' }).click();
    await page.reload();
    await page.getByLabel('Workspace key').waitFor();
    await page.goBack();
    expect(page.url()).toBe('about:blank');
  });

  test('a link opens signed in in a new tab, and signing out leaves the key in no tab', async () => {
    const { keys, client } = await site.createWorkspace();
    const name = 'note.txt';
    await client.upload(new File(['text'], name));
    const page = await site.open(keys.member);

    const opened = page.context().waitForEvent('page');
    await page.getByRole('link', { name, exact: true }).click({ modifiers: ['ControlOrMeta'] });
    const tab = await opened;
    await tab.getByRole('heading', { name }).waitFor();
    expect(JSON.stringify(await page.context().storageState())).not.toContain(keys.member);

    // A tab that is elsewhere hears nothing of the sign-out.
    await tab.goto('about:blank');
    await button(page, 'Sign out').click();
    await field(page, 'Workspace key').waitFor();
    await tab.goBack();
    await field(tab, 'Workspace key').waitFor();
    expect(await tab.evaluate('JSON.stringify(sessionStorage)')).not.toContain(keys.member);
  });

  test('Back, a reload and the link to the list return to the same page, search and row', async () => {
    const { keys, client } = await site.createWorkspace();
    const { id } = await client.upload(new File(['text'], 'a'));
    // Only the list is under test, so the one document stands for every row of three pages.
    const document = await client.waitForVerdict(id);
    const page = await site.open(keys.member);
    await page.route(/\/v1\/documents\?.*q=bill/, (route) => {
      const number = Number(new URL(route.request().url()).searchParams.get('cursor') ?? 1);
      const items = Array.from({ length: 25 }, (_, row) => ({
        ...document,
        id: row === 20 ? id : `other-${row}`,
        name: row === 1 ? 'photo\u202Egnp.txt' : `bill ${number}.${row}`,
      }));
      return route.fulfill({ json: { items, nextCursor: String(number + 1) } });
    });
    await page.getByRole('searchbox').first().fill('bill');
    for (const number of [1, 2]) {
      await page.getByText(`bill ${number}.0`).waitFor();
      await button(page, 'Older').press('Enter');
    }
    await page.getByRole('link', { name: 'photo[U+202E]gnp.txt' }).first().waitFor();
    const row = page.getByRole('link', { name: 'bill 3.20' });
    await row.focus();
    const scrolled = await page.evaluate('scrollY');
    const open = async (): Promise<void> => {
      await page.keyboard.press('Enter');
      await page.getByRole('heading', { name: 'a', exact: true }).waitFor();
    };
    const expectSamePlace = async (): Promise<void> => {
      await row.and(page.locator(':focus')).waitFor();
      expect(await page.evaluate('scrollY')).toBe(scrolled);
      expect(await page.getByRole('searchbox').first().inputValue()).toBe('bill');
    };

    expect(scrolled).toBeGreaterThan(0);
    await open();
    await page.goBack();
    await expectSamePlace();
    await page.reload();
    await expectSamePlace();
    await open();
    await page.locator('a.back').press('Enter');
    await expectSamePlace();
    await button(page, 'Newer').press('Enter');
    await page.getByText('bill 2.0').waitFor();
  });

  test('every way out of unsaved work asks first', async () => {
    const page = await site.open((await site.createWorkspace()).keys.admin, '/automations/rules');
    await follow(page, 'New rule');
    await field(page, 'Rule name').pressSequentially('Draft');
    const address = page.url();
    const ways = [
      () => follow(page, 'Overview'),
      () => page.evaluate('history.back()'),
      () => page.evaluate('location.hash = "#/reports"'),
      () => button(page, 'Sign out').press('Enter'),
    ];

    for (const leave of ways) {
      await leave();
      await page.getByRole('dialog').getByText('Your changes are not saved.').waitFor();
      await page.keyboard.press('Enter');
      await page.getByRole('dialog').waitFor({ state: 'detached' });
      await page.waitForURL(address);
    }
    const asked = page.waitForEvent('dialog');
    await page.evaluate('void setTimeout(() => location.reload())');
    await (await asked).dismiss();
    expect(await field(page, 'Rule name').inputValue()).toBe('Draft');

    await page.evaluate('history.back()');
    await button(page, 'Leave').waitFor();
    await site.expectSound(page, 'leaving');
    await button(page, 'Leave').press('Enter');
    await page.getByText('No rules yet').waitFor();
  });

  test('a rule’s typing outlasts a revoked key, and the rule’s deletion elsewhere', async () => {
    const { id: workspaceId, keys, client } = await site.createWorkspace();
    const { owner } = site.stack.system;
    const lapsing = await createKey(owner, { role: 'admin', workspaceId });
    const { id } = await client.call('POST /v1/automations', {
      body: {
        name: 'Old',
        trigger: 'document_version.clean',
        steps: [{ type: 'add_tag', tag: 'a' }],
      },
    });
    const page = await site.open(lapsing.key, `/automations/rules/${id}`);
    await field(page, 'Rule name').fill('Typed');
    await revokeKey(owner, lapsing.id);
    await client.call('DELETE /v1/automations/{id}', { path: { id } });
    await until(
      async () =>
        (await fetch(`${site.url}/v1/me`, { headers: { authorization: `Bearer ${lapsing.key}` } }))
          .status === 401,
    );
    await field(page, 'Rule name').press('Enter');

    await page.getByRole('dialog').getByText('This key has been revoked.').waitFor();
    await site.expectSound(page, 'sign-in-again');
    await field(page, 'Workspace key').fill(keys.member);
    await page.keyboard.press('Enter');
    await said(page, 'another workspace or role', 'alert');
    await field(page, 'Workspace key').fill(keys.admin);
    await page.keyboard.press('Enter');
    await page.getByRole('dialog').waitFor({ state: 'detached' });

    await said(page, 'This rule was deleted elsewhere.');
    await button(page, 'Save rule').press('Enter');
    await said(page, 'The rule is saved');
    expect((await client.call('GET /v1/automations')).items).toMatchObject([{ name: 'Typed' }]);
  });

  test('a wrong key is told why, and a pasted one signs in by keyboard alone', async () => {
    const { keys } = await site.createWorkspace();
    const page = await site.open();
    const submit = async (text: string): Promise<void> => {
      await page.keyboard.press('ControlOrMeta+A');
      await page.keyboard.insertText(text);
      await page.keyboard.press('Enter');
    };

    await submit('“not a key”');
    await page.getByRole('alert').getByText('That is not a key').waitFor();
    await site.expectSound(page, 'sign-in');
    await submit(` ${keys.member} `);

    await page.getByText('Member', { exact: true }).waitFor();
    const links = await page.getByRole('navigation').getByRole('link').allInnerTexts();
    expect(links).toEqual(['Documents', 'Reports']);
  });

  test('the page comes with a strict policy, and nothing beside it is served', async () => {
    const { headers } = await fetch(site.url);
    expect(headers.get('content-security-policy')).toMatch(
      /^default-src 'none'; script-src 'self';/,
    );
    expect(headers.get('cache-control')).toBe('no-store');

    for (const path of ['/main.js', '/..%2fmain.js', '/assets', '/%00', '/%']) {
      const { status, headers } = await fetch(site.url + path);
      expect([path, status < 500, headers.get('content-type')]).toEqual([
        path,
        true,
        expect.stringContaining('application/problem+json'),
      ]);
    }
  });
}
