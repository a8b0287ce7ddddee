import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { errorCode } from '@mailroom/runtime';
import { readJsonFile, writePrivateFile } from './private-file';
import { identify, isRunning, type ProcessIdentity } from './process-identity';

/** The signal that asks a program to stop, and how long it then has before SIGKILL. */
export interface StopOptions {
  signal: NodeJS.Signals;
  graceMs: number;
}

type PidRecord = ProcessIdentity & { stop: StopOptions };

const POLL_MS = 20;

/** Where a service that was started in this directory has its pid file. */
export const pidFileIn = (directory: string): string => join(directory, 'pid.json');

export function writePidFile(path: string, pid: number, stop: StopOptions): void {
  const identity = identify(pid);
  if (identity) writePrivateFile(path, JSON.stringify({ ...identity, stop } satisfies PidRecord));
}

/** Stops the process in a pid file, if that very process still runs. Returns whether it did. */
export async function stopLeftover(pidFile: string): Promise<boolean> {
  const record = readJsonFile(pidFile) as PidRecord | undefined;
  const running = record !== undefined && isRunning(record);
  if (running) {
    send(record.pid, record.stop.signal);
    send(record.pid, 'SIGCONT');
    const deadline = performance.now() + record.stop.graceMs;
    while (isRunning(record)) {
      if (performance.now() > deadline) send(record.pid, 'SIGKILL');
      await delay(POLL_MS);
    }
  }
  rmSync(pidFile, { force: true });
  return running;
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (errorCode(error) !== 'ESRCH') throw error;
  }
}
