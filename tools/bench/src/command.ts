import { setMaxListeners } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describeError } from '@mailroom/runtime';
import { withContender } from './contenders/with-contender';
import { measureExtraction } from './measurements/extraction';
import { measureMemory } from './measurements/memory';
import { measureSpeed } from './measurements/speed';
import { USAGE, orderOf, readArguments, type Plan } from './plan';
import { formatReport } from './format-report';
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
  const results = await measure(plan, directory, signal).catch(async (error: unknown) => {
    if (!signal.aborted) throw new Error(`${describeError(error)}\nLogs are in ${directory}`);
    await rm(directory, { recursive: true });
    throw new Error('Interrupted.');
  });
  await rm(directory, { recursive: true });

  const report = buildReport(plan, results);
  console.log(json ? JSON.stringify(report) : formatReport(report));
}

async function measure(plan: Plan, directory: string, signal: AbortSignal): Promise<Results> {
  const results: Results = { rounds: [], memory: null };
  const arena = { directory, signal, scanConcurrency: plan.scanConcurrency };

  for (let round = 0; round < plan.rounds; round++) {
    for (const contender of orderOf(plan, round)) {
      console.error(`Round ${round + 1} of ${plan.rounds}: ${contender}…`);
      const speed = await withContender(contender, arena, ({ client }) =>
        measureSpeed(client, plan, signal),
      );
      results.rounds.push({ contender, ...speed });
    }
  }

  const bytes = plan.largeFileBytes;
  if (bytes !== null && process.platform !== 'linux') {
    console.error('Memory is left out: its measurement needs Linux.');
  } else if (bytes !== null) {
    console.error('Memory: mailroom…');
    results.memory = await withContender('mailroom', arena, (stack) => measureMemory(stack, bytes));
  }

  if (plan.scannedPages !== null) {
    console.error('Extraction…');
    results.extraction = await measureExtraction(plan.scannedPages, plan.rounds, signal);
  }
  return results;
}
