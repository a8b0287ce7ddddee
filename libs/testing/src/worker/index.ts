export type { Input } from './input';
export type { Outcome } from './outcome';
export { tryHandler } from './try-handler';
export { FAULTS, useWorker, type Fault, type WorkerTrial } from './use-worker';
