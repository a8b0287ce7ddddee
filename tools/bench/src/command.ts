import { setMaxListeners } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describeError } from '@mailroom/runtime';
import { formatReport } from './format-report';
import { measure } from './measure';
import { USAGE, readArguments } from './plan';
import { buildReport, type Results } from './report';

export async function runCommand(args: string[]): Promise<void> {
  const { plan, json, help } = readArguments(args);
  if (help) {
    console.log(USAGE);
    return;
  }

  const interruption = new AbortController();
  const interrupt = (): void => interruption.abort();
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  const { signal } = interruption;
  setMaxListeners(0, signal);

  const directory = await mkdtemp(join(tmpdir(), 'mailroom-bench-'));
  const results: Results = { rounds: [], memory: null };
  const print = (): void => {
    const report = buildReport(plan, results);
    console.log(json ? JSON.stringify(report) : formatReport(report));
  };
  await measure(plan, directory, signal, results).catch(async (error: unknown) => {
    if (signal.aborted) {
      await rm(directory, { recursive: true });
      throw new Error('Interrupted.');
    }
    print();
    throw new Error(
      `${describeError(error)}\nThe report above is incomplete. Logs are in ${directory}`,
    );
  });
  await rm(directory, { recursive: true });
  print();
}
