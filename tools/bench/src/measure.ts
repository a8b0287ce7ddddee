import type { Arena } from './contenders/contender';
import { withContender } from './contenders/with-contender';
import { measureExtraction } from './measurements/extraction';
import { measureFairness } from './measurements/fairness';
import { measureIdle } from './measurements/idle';
import { measureLargeFile } from './measurements/memory';
import { measureOverload } from './measurements/overload';
import { measureScale } from './measurements/scale';
import { measureSearch } from './measurements/search';
import { measureSpeed, randomLoad, realLoad, type Load } from './measurements/speed';
import { measureSqlPath } from './measurements/sql-path';
import { REAL_FILE_ROWS, orderOf, type Plan, type RowName, type StudyName } from './plan';
import type { Results } from './report';
import type { Note } from './series';
import { recordStorageCalls } from './storage-calls';

const STUDY: Record<StudyName, (plan: Plan, arena: Arena, note: Note) => Promise<void>> = {
  'sql-path': measureSqlPath,
  scale: measureScale,
  search: measureSearch,
  fairness: measureFairness,
  idle: measureIdle,
  overload: measureOverload,
};

/** Adds to `results` as it goes, so that they outlast a part that fails. */
export async function measure(
  plan: Plan,
  directory: string,
  signal: AbortSignal,
  results: Results,
): Promise<void> {
  const series = (results.series ??= {});
  const note: Note = (name, value) => (series[name] ??= []).push(value);
  const arena = { directory, signal, scanConcurrency: plan.scanConcurrency };
  const calls = recordStorageCalls(directory);

  // Each turn has a new clamd, so one set of these serves them all.
  let realFiles: Load | undefined;

  for (let round = 0; round < plan.rounds; round++) {
    for (const contender of orderOf(plan, round)) {
      console.error(`Round ${round + 1} of ${plan.rounds}: ${contender}…`);
      const loads = new Map<RowName, Load>([[contender, randomLoad(plan)]]);
      if (contender === 'mailroom' || contender === 'graphile-worker') {
        realFiles ??= await realLoad(plan);
        loads.set(REAL_FILE_ROWS[contender], realFiles);
      }
      await withContender(contender, { ...arena, env: calls.env }, async (stack) => {
        for (const [row, load] of loads) {
          const speed = await measureSpeed(stack, load, plan, calls, signal);
          results.rounds.push({ contender: row, ...speed });
        }
      });
    }
  }

  if (plan.largeFileBytes !== null && begins('memory')) {
    results.memory = await measureLargeFile(plan, plan.largeFileBytes, arena, note);
  }
  for (const study of plan.studies) if (begins(study)) await STUDY[study](plan, arena, note);
  if (plan.scannedPages !== null && begins('extraction')) {
    results.extraction = await measureExtraction(plan.scannedPages, plan.rounds, signal);
  }
}

/** Says whether the part can run here, to the caller and to the user. */
function begins(part: string): boolean {
  const canRun =
    process.platform === 'linux' || !['memory', 'idle', 'overload', 'extraction'].includes(part);
  console.error(canRun ? `Measuring ${part}…` : `Leaving out ${part}, which needs Linux.`);
  return canRun;
}
