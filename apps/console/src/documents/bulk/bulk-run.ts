import { MailroomError, type Mailroom } from '@mailroom/client';
import { describeError, isKeyRefused, isLasting } from '../../data/errors';
import { readAfresh, refreshSoon } from '../../data/queries';
import { randomId } from '../../data/random-id';
import { soon } from '../../data/soon';
import { Store } from '../../data/store';
import { holdWork } from '../../data/unsaved-work';
import { connect } from '../../shell/session';
import { sessionNumber, storedKey } from '../../shell/stored-key';
import { announce } from '../../ui/status-messages';
import { formatNumber, plural } from '../../ui/format';
import type { Operation } from './operations';
import type { Selected } from './selection';

const AT_ONCE = 3;
const RETRY_FOR_MS = 5000;
/** After this many in a row, the rest would only fail too. */
const MOST_OUTAGES = 6;

export interface Task {
  id: string;
  name: string;
  /** `unsure`: no answer came, so it may have been done. */
  state: 'untried' | 'done' | 'failed' | 'unsure';
  failure?: string;
}

interface BulkRun {
  /** Part of each task's idempotency key, and the same when they are tried again. */
  id: string;
  operation: Operation;
  tasks: Task[];
  state: 'running' | 'stopping' | 'ended';
}

/** One at a time. It goes on while the user moves between pages. */
export const bulkRun = new Store<{ run?: BulkRun }>({});

const redraw = (): void => bulkRun.set({ ...bulkRun.get() });
const redrawSoon = soon(100, redraw);

export function startBulk(operation: Operation, selected: Selected): void {
  const tasks = [...selected].map(([id, name]): Task => ({ id, name, state: 'untried' }));
  void carryOut({ id: randomId(), operation, tasks, state: 'ended' });
}

/** What is under way is left to finish, so that its outcome is known. */
export function stopBulk(): void {
  const { run } = bulkRun.get();
  if (run?.state === 'running') run.state = 'stopping';
  redraw();
}

export const clearBulk = (): void => bulkRun.set({});

/** Does every task that is not done yet. */
export async function carryOut(run: BulkRun): Promise<void> {
  const key = storedKey.get();
  if (!key || (bulkRun.get().run?.state ?? 'ended') !== 'ended') return;
  const client = connect(key, RETRY_FOR_MS);
  const left = run.tasks.filter(({ state }) => state !== 'done');
  const queue = left.values();
  let outages = 0;
  const work = async (): Promise<void> => {
    for (const task of queue) {
      if (run.state !== 'running' || outages >= MOST_OUTAGES) return;
      outages = (await attempt(client, run, task)) ? 0 : outages + 1;
      redrawSoon();
      refreshSoon();
    }
  };

  run.state = 'running';
  bulkRun.set({ run });
  const warning = `${run.operation.doing} ${plural(left.length, 'document')} is still going on, and would stop part of the way.`;
  const release = holdWork({ warning, outlivesPage: true });
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  release();
  run.state = 'ended';
  redraw();
  if (bulkRun.get().run === run) await readAfresh();
  else announce(`Signing out stopped the work. ${accountOf(run)}`, { failed: true });
}

/** Says whether the API gave a final answer about this document. */
async function attempt(client: Mailroom, run: BulkRun, task: Task): Promise<boolean> {
  try {
    await run.operation.apply(client, task.id, { idempotencyKey: `${run.id}:${task.id}` });
    task.state = 'done';
    return true;
  } catch (error) {
    const refusal = error instanceof MailroomError ? error : undefined;
    task.state = isLasting(error) || refusal?.status === 429 ? 'failed' : 'unsure';
    task.failure =
      (refusal && run.operation.refusals?.[refusal.code]) ?? describeError(error, { tags: 'Tags' });
    return isLasting(error) && !isKeyRefused(error);
  }
}

export const countOf = ({ tasks }: BulkRun, state: Task['state']): number =>
  tasks.filter((task) => task.state === state).length;

export function accountOf(run: BulkRun): string {
  const tell = (state: Task['state'], words: string): string[] =>
    countOf(run, state) > 0 ? [`${formatNumber(countOf(run, state))} ${words}.`] : [];
  return [
    `${plural(countOf(run, 'done'), 'document')} ${run.operation.done}.`,
    ...tell('failed', 'failed'),
    ...tell('unsure', 'got no answer'),
    ...tell('untried', 'not tried'),
  ].join(' ');
}

sessionNumber.subscribe(() => {
  stopBulk();
  clearBulk();
});
