import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createWriteStream, existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { pause, unlessAborted } from '@mailroom/runtime';
import { SET_LIMITS, ceilingKibibytes } from './confined-process';
import { GroupMemory } from './group-memory';
import { PERL, PLAIN_LAUNCHER, confinesPrograms, confiningLauncher } from './program-launcher';
import { Refusal, memoryRefusal } from './refusal';
import { withScratchFolder } from './scratch-folder';

/** Among a command's arguments, it stands for the path of the input. */
export const INPUT_FILE = Symbol('input file');

const PATH = ['/usr/local/bin', '/usr/bin', '/bin', '/opt/homebrew/bin'];
const WATCH_MS = 50;
const STDERR_KEPT = 240;
const FILE_BLOCKS = 2 ** 32 / 512;

// As for a sandbox, the shell's standard input closes however the worker ends. The shell then kills the
// program's group, as it does when the program ends by itself. 3 is the program's standard error.
const KEEPER = `${SET_LIMITS}
  ulimit -f ${FILE_BLOCKS}
  input=$1; shift
  /usr/bin/env -i "$@" <"$input" 2>&3 3>&- 4>&- &
  program=$!
  echo $program >&4
  exec >&- 3>&- 4<&0
  { read -r _ <&4; kill -s KILL -- $program -$program; } &
  wait $program; status=$?
  kill -s KILL -- -$program $!
  wait
  exit $status`;

export interface ProgramRun {
  command: readonly [program: string, ...args: (string | typeof INPUT_FILE)[]];
  input: AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string>;
  /** Its working directory, which it may read. Without one, it works in its scratch folder. */
  folder?: string;
  /** Other files and folders that it may read. */
  readable?: readonly string[];
  env?: Record<string, string>;
  limits: { seconds: number; memoryBytes: number; outputBytes: number };
  /** Run it even where it could read the worker's credentials. */
  allowUnconfined: boolean;
  signal: AbortSignal;
}

export type ProgramOutcome =
  | { status: 'done'; stdout: Buffer }
  | { status: 'refused'; reason: string; detail?: string }
  | { status: 'failed' | 'missing' | 'unconfined'; detail: string };

/** Runs any program on one file. When this settles, its processes and its files are gone. */
export async function runConfinedProgram(run: ProgramRun): Promise<ProgramOutcome> {
  const { command, folder, readable = [], signal } = run;
  const [name, ...args] = command;
  if (folder !== undefined && !existsSync(folder)) return missing(`The folder ${folder}`);
  if (!existsSync(PERL)) return missing(`${PERL}, which starts programs,`);
  const program = name.includes('/')
    ? [resolve(folder ?? '', name)].find(existsSync)
    : PATH.map((bin) => join(bin, name)).find(existsSync);
  if (program === undefined) {
    return missing(name.includes('/') ? name : `${name}, looked for in ${PATH.join(', ')},`);
  }
  const isConfined = await confinesPrograms();
  if (!isConfined && !run.allowUnconfined) {
    return {
      status: 'unconfined',
      detail: `${name} cannot be confined here: that needs Linux with Landlock.`,
    };
  }

  return withScratchFolder(async (scratch) => {
    const input = join(scratch, 'input');
    await pipeline(run.input, createWriteStream(input), { signal });
    const env = {
      PATH: PATH.join(':'),
      LANG: 'C.UTF-8',
      HOME: scratch,
      TMPDIR: scratch,
      ...run.env,
    };
    const visible = [program, folder ?? scratch, ...readable].map((path) => resolve(path));
    return supervise(run, folder ?? scratch, [
      input,
      ...(isConfined ? await confiningLauncher(scratch, visible) : PLAIN_LAUNCHER),
      // After the launcher, which variables such as PERL5OPT would change.
      '/usr/bin/env',
      ...Object.entries(env).map((variable) => variable.join('=')),
      program,
      ...args.map((arg) => (arg === INPUT_FILE ? input : arg)),
    ]);
  });
}

function missing(what: string): ProgramOutcome {
  return { status: 'missing', detail: `${what} was not found.` };
}

async function supervise(
  { command, limits, signal }: ProgramRun,
  cwd: string,
  words: string[],
): Promise<ProgramOutcome> {
  const ceiling = ceilingKibibytes(limits.memoryBytes);
  const keeper = spawn('/bin/sh', ['-c', KEEPER, 'program', ceiling, ...words], {
    cwd,
    env: {},
    stdio: ['pipe', 'pipe', 'ignore', 'pipe', 'pipe'],
    detached: true,
  });
  await once(keeper, 'spawn');
  const exited = new Promise<number | null>((ended) => keeper.once('exit', ended));
  const over = new AbortController();

  try {
    const ending = Promise.all([
      collect(keeper.stdout as Readable, limits.outputBytes),
      endOf(keeper.stdio[3] as Readable),
      exited,
    ]);
    const watching = text(keeper.stdio[4] as Readable).then((pid) =>
      watch(Number(pid), limits, over.signal),
    );
    const [stdout, stderr, status] = await unlessAborted(Promise.race([ending, watching]), signal);
    if (status === 0) return { status: 'done', stdout };
    return {
      status: 'failed',
      detail: `${command[0]} ended with status ${String(status)}. ${stderr}`.trim(),
    };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { status: 'refused', reason: error.reason, detail: error.detail };
  } finally {
    over.abort();
    for (const pipe of keeper.stdio) pipe?.destroy();
    await exited;
  }
}

async function watch(pid: number, limits: ProgramRun['limits'], over: AbortSignal): Promise<never> {
  const memory = new GroupMemory(pid);
  const deadline = performance.now() + limits.seconds * 1000;
  while (performance.now() < deadline) {
    await pause(WATCH_MS, over);
    over.throwIfAborted();
    const bytes = await memory.bytes();
    if (bytes > limits.memoryBytes) throw memoryRefusal(limits.memoryBytes, bytes);
  }
  throw new Refusal('time_limit', `The program ran past its limit of ${limits.seconds} s.`);
}

async function collect(output: AsyncIterable<Buffer>, limit: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of output) {
    size += chunk.length;
    if (size > limit)
      throw new Refusal('result_too_large', `The program wrote more than ${limit} bytes.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** A traceback ends with its cause. */
async function endOf(output: Readable): Promise<string> {
  let end = '';
  for await (const chunk of output.setEncoding('utf8'))
    end = (end + String(chunk)).slice(-STDERR_KEPT);
  return end;
}
