import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { ServiceOptions } from './local-service';
import { pidFileIn } from './pid-file';

export interface ServiceHome extends ServiceOptions {
  logFile: string;
  pidFile: string;
}

/** Creates a service's directory, and settles where its log and pid file go. */
export function prepareHome(name: string, options: ServiceOptions): ServiceHome {
  const directory = resolve(options.directory);
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  return {
    directory,
    logFile: options.logFile ?? join(directory, `${name}.log`),
    pidFile: pidFileIn(directory),
    detached: options.detached,
    unref: options.unref,
    signal: options.signal,
  };
}
