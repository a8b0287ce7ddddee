import type { Database, RowOf } from '@mailroom/database';
import { diagnosisRoutines } from './routines';

/** Four missed heartbeats. */
const SILENT_SECONDS = 20;

type Beat = RowOf<typeof diagnosisRoutines.readKindHealth.columns>;

export interface LiveProcess {
  draining: boolean;
  waitingFor: string[];
}

/** What stands between a kind's jobs and their outcomes. */
export interface KindHealth {
  state: Beat['state'];
  /** A worker takes its jobs straight from SQL, so they need no dispatcher and no queue. */
  awake: boolean;
  dispatchers: LiveProcess[];
  workers: LiveProcess[];
  /** What its live workers run, or else what the last one ran. */
  engines: string[];
}

export type HealthByKind = ReadonlyMap<string, KindHealth>;

export async function readKindHealth(database: Database): Promise<HealthByKind> {
  const beats = await database.call(diagnosisRoutines.readKindHealth, {});
  const states = new Map(beats.map(({ kind, state, awake }) => [kind, { state, awake }]));
  return new Map(
    [...states].map(([kind, state]) => {
      const dispatchers = beats.filter((beat) => beat.kind === kind && beat.isWorker === false);
      const workers = beats.filter((beat) => beat.kind === kind && beat.isWorker === true);
      const engines = enginesOf(workers);
      return [kind, { ...state, dispatchers: live(dispatchers), workers: live(workers), engines }];
    }),
  );
}

const silence = (beat: Beat): number => beat.silentSeconds ?? Infinity;
const isLive = (beat: Beat): boolean => beat.status !== 'stopped' && silence(beat) < SILENT_SECONDS;

function live(beats: Beat[]): LiveProcess[] {
  return beats.filter(isLive).map(({ status, waitingFor }) => ({
    draining: status === 'draining',
    waitingFor: waitingFor?.split(',') ?? [],
  }));
}

function enginesOf(workers: Beat[]): string[] {
  const named = workers.filter(({ engine }) => engine).sort((a, b) => silence(a) - silence(b));
  const current = named.some(isLive) ? named.filter(isLive) : named.slice(0, 1);
  return [...new Set(current.flatMap(({ engine }) => engine ?? []))].sort();
}
