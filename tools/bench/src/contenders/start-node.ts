import { join } from 'node:path';
import { startService, type LocalService } from '@mailroom/local-services';
import type { Environment } from '@mailroom/runtime';
import type { Ground } from './contender';

interface NodeProgram {
  name: string;
  args: string[];
  env?: Environment;
  isReady: (output: string) => boolean;
}

/** Starts a contender's process with the scan settings that all of them share. */
export function startNode(ground: Ground, program: NodeProgram): Promise<LocalService> {
  const { name, args, env, isReady } = program;
  return ground.own(
    startService({
      name,
      command: process.execPath,
      args,
      env: {
        ...process.env,
        SCAN_ENGINE: 'clamav',
        CLAMD_URL: ground.clamdUrl,
        CLAMD_URL_FILE: undefined,
        WORKER_CONCURRENCY: String(ground.scanConcurrency),
        ...ground.env,
        ...env,
      },
      cwd: ground.directory,
      logFile: join(ground.directory, `${name}.log`),
      pidFile: join(ground.directory, `${name}.pid.json`),
      stop: { signal: 'SIGTERM', graceMs: 60_000 },
      signal: ground.signal,
      isReady: (run) => isReady(run.output()),
    }),
  );
}
