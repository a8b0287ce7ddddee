import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DataDirectory } from './data-directory';
import { lockDirectory } from './directory-lock';

let directory: DataDirectory;

beforeEach(() => {
  directory = new DataDirectory(mkdtempSync(join(tmpdir(), 'mailroom-lock-')));
  directory.create();
});
afterEach(() => rmSync(directory.root, { recursive: true }));

it("gives the directory to exactly one contender, although a dead holder's pid is in use again", async () => {
  const deadHolder = { pid: process.pid, started: 'long ago' };
  writeFileSync(join(directory.locks, 'dead.json'), JSON.stringify(deadHolder));

  const results = await Promise.allSettled([1, 2, 3].map(() => lockDirectory(directory)));

  expect(results.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected', 'rejected']);
});
