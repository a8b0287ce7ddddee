import { fork, type ChildProcess } from 'node:child_process';
import { unlessAborted } from '@mailroom/runtime';
import type { Answer, Question } from './matcher-process';

/** Most answers come within this. Killing at once would let a client have a process started per request. */
const ABORT_GRACE_MS = 1000;

/** An app's end of one matcher process. It takes one question at a time. */
export class MatcherChild {
  private readonly child: ChildProcess;
  private readonly life = new AbortController();

  constructor() {
    // The bundler puts it beside the app. Unbundled, it is still TypeScript.
    const program = require.resolve('./matcher-process');
    this.child = fork(program, {
      execArgv: program.endsWith('.ts') ? ['--require', '@swc-node/register'] : [],
      env: {},
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    this.child.on('error', (error) => this.end(error));
    this.child.on('exit', (code, signal) => {
      this.life.abort(new Error(`The matcher process ended with ${String(signal ?? code)}.`));
    });
  }

  get isAlive(): boolean {
    return !this.life.signal.aborted;
  }

  /** An abort ends the process, since nothing else stops a pattern midway. */
  async ask(question: Question, signal: AbortSignal): Promise<Answer> {
    signal.throwIfAborted();
    let grace: NodeJS.Timeout | undefined;
    const abort = (): void => {
      grace = setTimeout(() => this.end(signal.reason), ABORT_GRACE_MS);
    };
    signal.addEventListener('abort', abort);
    // It keeps its app from exiting only while an answer is owed.
    this.child.ref();
    try {
      const answer = new Promise<Answer>((resolve) => this.child.once('message', resolve));
      this.child.send(question);
      return await unlessAborted(answer, this.life.signal);
    } finally {
      signal.removeEventListener('abort', abort);
      clearTimeout(grace);
      this.child.unref();
      this.child.channel?.unref();
    }
  }

  end(reason?: unknown): void {
    this.life.abort(reason);
    this.child.kill('SIGKILL');
  }
}
