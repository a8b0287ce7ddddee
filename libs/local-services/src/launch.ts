import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, fstatSync, openSync, readSync, rmSync } from 'node:fs';
import { ConfigurationError, describeError, type Environment } from '@mailroom/runtime';
import { writePidFile, type StopOptions } from './pid-file';

export interface Program {
  name: string;
  command: string;
  args: string[];
  env: Environment;
  cwd: string;
  logFile: string;
  pidFile: string;
  stop: StopOptions;
  /** Keeps the terminal's Ctrl-C from reaching it, for a parent that stops things in order. */
  detached?: boolean;
  /** Lets this process end while it still runs. */
  unref?: boolean;
  user?: { uid: number; gid: number };
  /** A folder to open and hand over as file descriptor 3. */
  sharedFolder?: string;
}

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
  /** The end of what this run wrote to its log. */
  output: string;
}

/** One run of a program. */
export interface Run {
  pid: number;
  exited: Promise<Exit>;
  hasExited(): boolean;
  output(): string;
  stop(): Promise<void>;
}

const OUTPUT_BYTES = 8192;

export async function launch(program: Program): Promise<Run> {
  // A file and not a pipe: a child must be able to write after its parent has been killed.
  const log = openSync(program.logFile, 'a', 0o600);
  const logStart = fstatSync(log).size;
  const shared = program.sharedFolder === undefined ? [] : [openSync(program.sharedFolder, 'r')];
  const child = spawn(program.command, program.args, {
    cwd: program.cwd,
    env: program.env,
    detached: program.detached,
    stdio: ['ignore', log, log, ...shared],
    ...program.user,
  });
  for (const descriptor of [log, ...shared]) closeSync(descriptor);
  if (program.unref) child.unref();

  const { pid } = child;
  if (pid === undefined) {
    const [error] = (await once(child, 'error')) as unknown[];
    throw new ConfigurationError(`Cannot start ${program.name}: ${describeError(error)}`);
  }

  const output = (): string => readEnd(program.logFile, logStart);
  const exited = new Promise<Exit>((resolve) => {
    child.once('exit', (code, signal) => {
      rmSync(program.pidFile, { force: true });
      resolve({ code, signal, output: output() });
    });
  });
  try {
    writePidFile(program.pidFile, pid, program.stop);
  } catch (error) {
    child.kill('SIGKILL');
    throw error;
  }

  return {
    pid,
    exited,
    output,
    hasExited: () => child.exitCode !== null || child.signalCode !== null,
    async stop() {
      child.ref();
      child.kill(program.stop.signal);
      // A suspended process handles no signal until it is resumed.
      child.kill('SIGCONT');
      const timer = setTimeout(() => child.kill('SIGKILL'), program.stop.graceMs);
      await exited;
      clearTimeout(timer);
    },
  };
}

function readEnd(path: string, earliest: number): string {
  let file: number;
  try {
    file = openSync(path, 'r');
  } catch {
    return '';
  }
  const buffer = Buffer.alloc(OUTPUT_BYTES);
  const position = Math.max(earliest, fstatSync(file).size - OUTPUT_BYTES);
  const length = readSync(file, buffer, { position });
  closeSync(file);
  return buffer.toString('utf8', 0, length);
}
