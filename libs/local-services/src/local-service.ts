import { setTimeout as delay } from 'node:timers/promises';
import { ConfigurationError } from '@mailroom/runtime';
import { launch, type Exit, type Program, type Run } from './launch';
import { stopLeftover } from './pid-file';

/** A server in a child process. `pid` and `exited` belong to its latest run. */
export interface LocalService {
  readonly pid: number;
  readonly exited: Promise<Exit>;
  /** Stops it gracefully, or by force if it takes too long. Harmless if it has already ended. */
  stop(): Promise<void>;
  /** Stops it if it still runs, and starts it again with the same ports, data and secrets. */
  restart(): Promise<void>;
}

export interface ServiceOptions {
  /** Holds the service's data, secrets and pid file. Created if it is missing. */
  directory: string;
  /** Output is appended to this file. By default it is in `directory`. */
  logFile?: string;
  /** Keeps the terminal's Ctrl-C from reaching it, for a parent that stops things in order. */
  detached?: boolean;
  /** Lets this process end while it still runs. */
  unref?: boolean;
  /** Abandons a start or restart that is under way. */
  signal?: AbortSignal;
}

interface ServiceProgram extends Program {
  /** Polled after each launch. A rejection counts as "not yet". */
  isReady(run: Run): boolean | Promise<boolean>;
  beforeLaunch?(): void;
  signal?: AbortSignal;
}

const POLL_MS = 40;
// clamd needs minutes to load a full signature database on a small machine.
const START_LIMIT_MS = 300_000;
const LINES_SHOWN = 8;

/** A program ended before it was ready. */
export class StartFailure extends ConfigurationError {
  constructor(
    program: Pick<Program, 'name' | 'logFile'>,
    readonly exit: Exit,
  ) {
    const how = exit.signal ?? `exit code ${exit.code ?? 'unknown'}`;
    const lines = exit.output.split('\n').filter(Boolean).slice(-LINES_SHOWN);
    super(
      [`${program.name} could not start (${how}). Its log is ${program.logFile}`, ...lines].join(
        '\n  ',
      ),
    );
  }
}

/** Starts a program and waits until it is ready. If that fails, nothing is left running. */
export async function startService(program: ServiceProgram): Promise<LocalService> {
  await stopLeftover(program.pidFile);
  let run = await launchUntilReady(program);
  return {
    get pid() {
      return run.pid;
    },
    get exited() {
      return run.exited;
    },
    stop: () => run.stop(),
    async restart() {
      await run.stop();
      run = await launchUntilReady(program);
    },
  };
}

async function launchUntilReady(program: ServiceProgram): Promise<Run> {
  program.signal?.throwIfAborted();
  program.beforeLaunch?.();
  const run = await launch(program);
  const deadline = performance.now() + START_LIMIT_MS;
  try {
    while (!(await Promise.resolve(program.isReady(run)).catch(() => false))) {
      program.signal?.throwIfAborted();
      if (run.hasExited()) throw new StartFailure(program, await run.exited);
      if (performance.now() > deadline) {
        throw new ConfigurationError(
          `${program.name} was not ready after ${START_LIMIT_MS / 1000} s. See ${program.logFile}`,
        );
      }
      await delay(POLL_MS);
    }
    return run;
  } catch (error) {
    await run.stop();
    throw error;
  }
}
