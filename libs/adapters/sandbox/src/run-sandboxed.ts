import { unlessAborted } from '@mailroom/runtime';
import type { Cores } from './cores';
import { Refusal } from './refusal';
import { SandboxGroup, type GroupRun } from './sandbox-group';
import { shareOut } from './share-out';

export interface SandboxRun extends Omit<GroupRun, 'open'> {
  input: AsyncIterable<Uint8Array>;
}

export type SandboxOutcome<Result = unknown> = { peakBytes: number } & (
  { status: 'done'; result: Result } | { status: 'refused'; reason: string; detail?: string }
);

/** Answers come from a process that has read an untrusted file: check their shape. */
export interface Asker {
  ask(question: unknown): Promise<unknown>;
  /** Spreads the questions over the cores that are idle. The answers are in their order. */
  askEach(questions: readonly unknown[], cores: Cores): Promise<unknown[]>;
}

/**
 * Runs a program on one file, in a process that is gone when this settles. It throws for what is
 * no fault of the file: an abort, an input that fails, a bug in the program, a kill from outside.
 */
export function runSandboxed({ input, ...run }: SandboxRun): Promise<SandboxOutcome> {
  return withSandboxes({ ...run, open: () => Promise.resolve(input) }, (asker) => asker.ask(null));
}

/** The same for a program that answers many questions. `work` may throw a `Refusal` too. */
export async function withSandboxes<Result>(
  run: GroupRun,
  work: (asker: Asker) => Promise<Result>,
): Promise<SandboxOutcome<Result>> {
  run.signal.throwIfAborted();
  const group = new SandboxGroup(run);
  const converse = async (): Promise<Result> => {
    const first = await group.add();
    return work({
      ask: (question) => first.ask(question),
      askEach: (questions, cores) => shareOut(questions, first, group, cores),
    });
  };

  try {
    const result = await unlessAborted(Promise.race([converse(), group.watch()]), run.signal);
    return { status: 'done', result, peakBytes: group.peakBytes };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { reason, detail } = error;
    return { status: 'refused', reason, detail, peakBytes: group.peakBytes };
  } finally {
    await group.end();
  }
}
