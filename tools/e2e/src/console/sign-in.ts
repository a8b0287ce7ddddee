import { expect, test } from '@jest/globals';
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
        ...[path, true],
        expect.stringContaining('application/problem+json'),
      ]);
    }
  });
}
