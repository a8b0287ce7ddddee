import type { Api } from './api';
import type { History } from './checker/history';
import type { Stack } from './stack/stack';

/** What workloads and faults work with. */
export interface Scene {
  stack: Stack;
  api: Api;
  history: History;
  /** Aborts when the drill is interrupted or has failed. */
  signal: AbortSignal;
}
