import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DataDirectory } from './data-directory';
import { offerSignIn } from './welcome';

const directory = new DataDirectory(mkdtempSync(join(tmpdir(), 'mailroom-welcome-')));
afterAll(() => rmSync(directory.root, { recursive: true }));

it('shows the sign-in link to a terminal, and to nothing else', () => {
  const stack = { apiUrl: 'http://127.0.0.1:1', directory, workspaces: [{ adminKey: 'secret' }] };
  const link = 'http://127.0.0.1:1/#key=secret';

  expect(offerSignIn(stack, { isTTY: true })).toContain(link);
  expect(offerSignIn(stack, {})).not.toContain('secret');
  expect(readFileSync(directory.signInFile, 'utf8')).toBe(`${link}\n`);
});
