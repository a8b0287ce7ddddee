import { setTimeout as delay } from 'node:timers/promises';
import type { Database } from '@mailroom/database';
import { DependencyUnavailable, WakeSignal, HINT_GAP_MS, HINT_RECHECK_MS } from '@mailroom/runtime';
import { findDocument } from './reads';
import { documentRoutines } from './routines';
import { hasVerdict, type DocumentKey, type DocumentSummary } from './rows';

/** A deleted document will have no verdict, and only a full read shows that it has gone. */
const FULL_READ_GAP_MS = 1000;

const QUICK_VERDICT_MS = 1000;

interface Waiter {
  key: DocumentKey;
  answer: (document?: DocumentSummary) => void;
}

/** Lets requests wait for verdicts. However many wait, they share one query and hold no connection. */
export class VerdictWatch {
  private readonly waiters = new Set<Waiter>();
  private readonly wakeSignal = new WakeSignal(HINT_GAP_MS, HINT_RECHECK_MS);
  private readonly closing = new AbortController();
  private lastFullRead = 0;

  constructor(private readonly database: Database) {
    void this.watch(database.onHint('mailroom_verdict', this.wakeSignal.ring).pollMs);
  }

  /**
   * The document once it has its verdict, or as it stands when the time is up. One that `isNew` has
   * none yet, so it is not read unless its verdict is slow.
   */
  async read(
    key: DocumentKey,
    waitMs: number,
    abandoned: AbortSignal,
    isNew = false,
  ): Promise<DocumentSummary | undefined> {
    if (waitMs === 0 || abandoned.aborted || this.closing.signal.aborted) {
      return findDocument(this.database, key);
    }

    // Wait first and read second, so that no verdict falls between the two.
    const waiter: Waiter = { key, answer: () => undefined };
    const answered = new Promise<DocumentSummary | undefined>(
      (resolve) => (waiter.answer = resolve),
    );
    const giveUp = (): void => waiter.answer();
    const timer = setTimeout(giveUp, waitMs);
    abandoned.addEventListener('abort', giveUp);
    this.waiters.add(waiter);
    try {
      const early =
        isNew &&
        (await Promise.race([answered, delay(QUICK_VERDICT_MS, undefined, { ref: false })]));
      if (early) return early;
      const first = await findDocument(this.database, key);
      if (first === undefined || hasVerdict(first)) return first;
      // An upload that was accepted must be answered so, even if the database has gone since.
      return (await answered) ?? (await findDocument(this.database, key).catch(() => first));
    } finally {
      clearTimeout(timer);
      this.waiters.delete(waiter);
    }
  }

  /** Ends every wait, so that a shutdown need not sit them out. */
  close(): void {
    this.closing.abort();
    for (const { answer } of this.waiters) answer();
  }

  private async watch(pollMs: number): Promise<void> {
    const { signal } = this.closing;
    while (!signal.aborted) {
      await this.wakeSignal.wait(pollMs, signal);
      if (this.waiters.size > 0) await this.answerWaiters([...this.waiters]);
    }
  }

  private async answerWaiters(waiters: Waiter[]): Promise<void> {
    const keys = waiters.map(({ key }) => key);
    const isFull = performance.now() - this.lastFullRead >= FULL_READ_GAP_MS;
    if (isFull) this.lastFullRead = performance.now();
    const rows = await this.database
      .call(documentRoutines.read, { keys, onlyWithVerdict: !isFull })
      .catch((error: unknown) => {
        // An outage is waited out. After any other fault each request reads for itself: thrown
        // from here, outside any request, it would end the process.
        if (!(error instanceof DependencyUnavailable)) for (const { answer } of waiters) answer();
      });
    if (rows === undefined) return;

    const byKey = new Map(rows.map((row) => [`${row.workspaceId}/${row.id}`, row]));
    for (const { key, answer } of waiters) {
      const document = byKey.get(`${key.workspaceId}/${key.id}`);
      if (document ? hasVerdict(document) : isFull) answer(document);
    }
  }
}
