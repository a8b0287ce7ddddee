import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pidFileIn, stopLeftover, writePidFile } from './pid-file';
import { identify } from './process-identity';

const folder = mkdtempSync(join(tmpdir(), 'mailroom-pid-'));
const pidFile = pidFileIn(folder);
let stubborn: ChildProcess;

beforeEach(async () => {
  const script = `process.on('SIGTERM', () => {}); console.log('ready'); process.stdin.resume();`;
  const child = (stubborn = spawn(process.execPath, ['--eval', script]));
  await once(child.stdout, 'data');
  writePidFile(pidFile, Number(child.pid), { signal: 'SIGTERM', graceMs: 50 });
});
afterEach(() => stubborn.kill('SIGKILL'));
afterAll(() => rmSync(folder, { recursive: true }));

it('kills a leftover that ignores the request to stop', async () => {
  expect(await stopLeftover(pidFile)).toBe(true);
  expect(identify(Number(stubborn.pid))).toBeUndefined();
});

it('spares a process that only has the same pid as the leftover', async () => {
  const record = JSON.parse(readFileSync(pidFile, 'utf8'));
  writeFileSync(pidFile, JSON.stringify({ ...record, started: identify(process.pid)?.started }));

  expect(await stopLeftover(pidFile)).toBe(false);
  expect(identify(Number(stubborn.pid))).toBeDefined();
});
