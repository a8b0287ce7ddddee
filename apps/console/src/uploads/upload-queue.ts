import { refresh, refreshSoon } from '../data/queries';
import { randomId } from '../data/random-id';
import { soon } from '../data/soon';
import { Store } from '../data/store';
import { holdWork } from '../data/unsaved-work';
import { connect } from '../shell/session';
import { sessionNumber, storedKey } from '../shell/stored-key';
import { announce } from '../ui/status-messages';
import { followVerdicts } from './follow-verdicts';
import { isNearlySent, send } from './send';
import { accountOf, isOpen, isUnfinished, lossOf, type Upload } from './upload';

// Browsers open six connections to a host, and the page needs some for its reads.
const AT_ONCE = 3;
const RETRY_FOR_MS = 10_000;
const LAST_ANSWER_MS = 3000;
const REDRAW_MS = 100;

/** The files being sent. It goes on while the user moves between pages. */
export const uploads = new Store<Upload[]>([]);

const sending = new Map<Upload, AbortController>();
const redraw = soon(REDRAW_MS, () => uploads.set([...uploads.get()]));

export function enqueue(files: File[], documentId?: string): void {
  const added = files.map((file): Upload => ({
    id: randomId(),
    file,
    documentId,
    state: 'waiting',
    sentBytes: 0,
  }));
  const earlier = uploads.get();
  const kept = earlier.some(isOpen) ? earlier : retriable(earlier);
  uploads.set([...kept, ...added]);
  sendNext();
}

/** Not a version that a later pick has replaced, which would become the current one. */
export function retriable(all: Upload[]): Upload[] {
  const lastPicks = new Map(all.map((upload) => [upload.documentId ?? upload.id, upload]));
  return [...lastPicks.values()].filter(isUnfinished);
}

export function retryUploads(): void {
  for (const upload of retriable(uploads.get())) {
    upload.state = 'waiting';
    upload.failure = undefined;
  }
  sendNext();
}

/** A file that is nearly there gets a moment for its answer, so that its fate is known. */
export function stopUploads(): void {
  for (const upload of uploads.get()) if (upload.state === 'waiting') upload.state = 'stopped';
  for (const [upload, stop] of sending) {
    setTimeout(() => stop.abort(), isNearlySent(upload) ? LAST_ANSWER_MS : 0);
  }
  redraw();
}

export const clearUploads = (): void => uploads.set([]);

function sendNext(): void {
  const key = storedKey.get();
  // A document's versions go one at a time, so that the last pick ends as the current one.
  const busy = new Set([...sending.keys()].map(({ documentId }) => documentId));
  for (const upload of uploads.get()) {
    if (!key || sending.size >= AT_ONCE) break;
    if (upload.state !== 'waiting' || (upload.documentId && busy.has(upload.documentId))) continue;
    busy.add(upload.documentId);
    void start(key, upload);
  }
  redraw();
}

async function start(key: string, upload: Upload): Promise<void> {
  const stop = new AbortController();
  sending.set(upload, stop);
  upload.state = 'sending';
  await send(connect(key, RETRY_FOR_MS), upload, stop.signal, redraw);
  sending.delete(upload);
  sendNext();
  void followVerdicts(uploads, redraw);
  if (uploads.get().some(isOpen)) refreshSoon();
  else refresh();
}

// Files that were meant for one workspace must never go to the next.
sessionNumber.subscribe(() => {
  const all = uploads.get();
  clearUploads();
  for (const stop of sending.values()) stop.abort();
  if (!all.some(isOpen)) return;
  const ended = all.map((upload): Upload => {
    if (!isOpen(upload)) return upload;
    const mayArrive = upload.state === 'sending' && isNearlySent(upload);
    return { ...upload, state: mayArrive ? 'unsure' : 'stopped' };
  });
  announce(`Signing out ended the upload. ${accountOf(ended)}`, { failed: true });
});

let release: (() => void) | undefined;
uploads.subscribe(() => {
  release?.();
  const all = uploads.get();
  release = all.some(isOpen) ? holdWork({ warning: lossOf(all), outlivesPage: true }) : undefined;
});
