import type { LocalService } from '@mailroom/local-services';

/** What every contender is given. */
export interface Ground {
  /** Empty, and removed afterwards. */
  directory: string;
  clamdUrl: string;
  scanConcurrency: number;
  signal: AbortSignal;
  /** Has the service stopped afterwards, before those that were started earlier. */
  own: <Service extends LocalService>(starting: Promise<Service>) => Promise<Service>;
}

export interface Running {
  api: { url: string; key: string };
  /** The contender's own processes, by name. */
  pids: Record<string, number>;
}

export type Contender = (ground: Ground) => Promise<Running>;
