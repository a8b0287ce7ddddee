import type { Api } from './api';
import type { History } from './checker/history';
import type { Mishaps } from './mishaps';
import type { Stack } from './stack/stack';

/** What workloads and faults work with. */
export interface Scene {
  stack: Stack;
  api: Api;
  history: History;
  /** Aborts when the drill is interrupted or has failed. */
  signal: AbortSignal;
  mishaps: Mishaps;
  /** Whether `--minutes` have passed, after which no upload or fault is begun. */
  isOutOfTime(): boolean;
}
