import { defineRoutine, type Database } from '@mailroom/database';
import { DependencyUnavailable, WakeSignal, HINT_GAP_MS, HINT_RECHECK_MS } from '@mailroom/runtime';
import { findDocument } from './reads';
import { documentRoutines } from './routines';
import { hasVerdict, type DocumentKey, type DocumentSummary } from './rows';

export const findGoneDocuments = defineRoutine(
  'find_gone_documents',
  { keys: 'json' },
  { workspaceId: 'uuid', id: 'uuid' },
);

/** A document that is deleted or expires will have no verdict, and sends no hint. */
const GONE_CHECK_GAP_MS = 1000;

const QUICK_VERDICT_MS = 1000;

interface Waiter {
  key: DocumentKey;
  /** Its version was accepted just now. */
  isNew: boolean;
  /** Whether it has looked for its verdict in vain. */
  isSlow: boolean;
  /** Given no document, the waiter reads for itself. */
  answer: (document?: DocumentSummary) => void;
}

const nameOf = ({ workspaceId, id }: DocumentKey): string => `${workspaceId}/${id}`;

/** Lets requests wait for verdicts. However many wait, they share one query and hold no connection. */
export class VerdictWatch {
  private readonly waiters = new Set<Waiter>();
  private readonly wakeSignal = new WakeSignal(HINT_GAP_MS, HINT_RECHECK_MS);
  private readonly closing = new AbortController();
  private lastGoneCheck = 0;

  constructor(private readonly database: Database) {
    void this.watch(database.onHint('mailroom_verdict', this.wakeSignal.ring).pollMs);
  }

  /**
   * The document once it has its verdict, or as it stands when the time is up. One that `isNew` has
   * none yet, so it is not read unless its verdict is slow. Only then is `abandonment` called.
   */
  async read(
    key: DocumentKey,
    waitMs: number,
    abandonment: () => AbortSignal,
    isNew = false,
  ): Promise<DocumentSummary | undefined> {
    if (waitMs === 0 || this.closing.signal.aborted) return findDocument(this.database, key);

    // Wait first and read second, so that no verdict falls between the two.
    const endsAt = performance.now() + waitMs;
    const waiter: Waiter = { key, isNew, isSlow: false, answer: () => undefined };
    this.waiters.add(waiter);
    try {
      const early = isNew && (await nextAnswer(waiter, Math.min(waitMs, QUICK_VERDICT_MS)));
      return early || (await this.readAndWait(waiter, endsAt - performance.now(), abandonment()));
    } finally {
      waiter.answer();
      this.waiters.delete(waiter);
    }
  }

  /** Ends every wait, so that a shutdown need not sit them out. */
  close(): void {
    this.closing.abort();
    for (const { answer } of this.waiters) answer();
  }

  private async readAndWait(
    waiter: Waiter,
    waitMs: number,
    abandoned: AbortSignal,
  ): Promise<DocumentSummary | undefined> {
    const read = (): Promise<DocumentSummary | undefined> =>
      findDocument(this.database, waiter.key);
    if (waitMs <= 0 || abandoned.aborted || this.closing.signal.aborted) return read();

    const answered = nextAnswer(waiter, waitMs);
    abandoned.addEventListener('abort', () => waiter.answer());
    // A sender who hears of an outage sends the file again, so an accepted one waits the outage out.
    const first = await read().catch((error: unknown) => {
      if (waiter.isNew && error instanceof DependencyUnavailable) return null;
      throw error;
    });
    if (first === undefined || (first && hasVerdict(first))) return first;
    waiter.isSlow = true;
    return (await answered) ?? (await (first ? read().catch(() => first) : read()));
  }

  private async watch(pollMs: number): Promise<void> {
    const { signal } = this.closing;
    while (!signal.aborted) {
      await this.wakeSignal.wait(pollMs, signal);
      if (this.waiters.size === 0) continue;
      try {
        await this.answerDecided();
        await this.answerGone();
      } catch (error) {
        // An outage is waited out. After any other fault each request reads for itself: thrown
        // from here, outside any request, it would end the process.
        if (error instanceof DependencyUnavailable) continue;
        for (const { answer } of this.waiters) answer();
      }
    }
  }

  private async answerDecided(): Promise<void> {
    const waiters = [...this.waiters];
    const keys = waiters.map(({ key }) => key);
    const rows = await this.database.call(documentRoutines.read, { keys, onlyWithVerdict: true });
    const decided = new Map(rows.filter(hasVerdict).map((row) => [nameOf(row), row]));
    for (const { key, answer } of waiters) {
      const document = decided.get(nameOf(key));
      if (document) answer(document);
    }
  }

  private async answerGone(): Promise<void> {
    if (performance.now() - this.lastGoneCheck < GONE_CHECK_GAP_MS) return;
    const waiters = [...this.waiters].filter(({ isSlow }) => isSlow);
    if (waiters.length === 0) return;
    this.lastGoneCheck = performance.now();
    const keys = waiters.map(({ key }) => key);
    const gone = new Set((await this.database.call(findGoneDocuments, { keys })).map(nameOf));
    for (const { key, answer } of waiters) if (gone.has(nameOf(key))) answer();
  }
}

/** Undefined when the time is up. */
function nextAnswer(waiter: Waiter, waitMs: number): Promise<DocumentSummary | undefined> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => resolve(undefined), waitMs);
    waiter.answer = (document) => {
      clearTimeout(timer);
      resolve(document);
    };
  });
}
