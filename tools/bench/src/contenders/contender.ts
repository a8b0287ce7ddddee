import type { LocalService } from '@mailroom/local-services';
import type { Environment } from '@mailroom/runtime';

export interface Arena {
  directory: string;
  scanConcurrency: number;
  signal: AbortSignal;
  /** For each of a contender's processes. */
  env?: Environment;
}

/** What every contender is given. Its directory is empty, and removed afterwards. */
export interface Ground extends Arena {
  /** The arena's directory, which lasts for the whole run. */
  runDirectory: string;
  clamdUrl: string;
  /** Has the service stopped afterwards, before those that were started earlier. */
  own: <Service extends Pick<LocalService, 'stop'>>(starting: Promise<Service>) => Promise<Service>;
}

export interface Running {
  api: { url: string; key: string };
  /** The contender's own processes, by name. */
  pids: Record<string, number>;
  serverPids: Record<string, number>;
  /** Mailroom's alone. */
  local?: { ownerUrl: string; otherKey: string; startMs: number };
}

export type Contender = (ground: Ground) => Promise<Running>;
