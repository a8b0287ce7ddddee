import type { Interceptor, Link } from '@mailroom/testing/fault-proxy';
import { jobsNoticed, type Notice } from '../observers/notices';
import type { Tap } from '../stack/tap';
import { within } from '../waiting';
import { AMBUSH_MS, withRule, type Fault } from './fault';
import { AT_MOST, PATIENCE_MS, whileScannersSleep } from './sleeping-scanners';

/** PostgreSQL is outside any transaction again. */
const IDLE = /Z\0{3}.I$/s;
const COMMITTED = /(SELECT \d+|COMMIT)\0Z\0{3}.I$/s;
const CREATED = /^HTTP\/1.1 201/;

/** Says, of each chunk in turn, whether it is an answer that reports the awaited success. */
type Watcher = (text: string, from: 'client' | 'server', link: Link) => boolean;

export const LOST_REPLIES: Fault[] = [
  lostCommit('upload-commit', 'scan-made'),
  lostCommit('claim', 'job-started'),
  lostCommit('verdict-commit', 'verdict-written'),
  {
    sort: 'blob-write-reply-lost',
    lane: 'storage',
    inject: ({ stack }) => loseReply(stack.taps('blobs'), created('PUT')),
  },
  {
    sort: 'send-reply-lost',
    lane: 'storage',
    atMost: AT_MOST,
    inject: ({ stack }) =>
      whileScannersSleep(stack, () =>
        loseReply(stack.taps('queues'), created('POST'), PATIENCE_MS),
      ),
  },
];

function lostCommit(name: string, notice: Notice): Fault {
  return {
    sort: `${name}-reply-lost`,
    lane: 'database',
    inject: ({ stack }) => loseReply(stack.taps('database'), committed(notice)),
  };
}

function committed(notice: Notice): Watcher {
  const changed = new WeakSet<Link>();
  return (text, from, link) => {
    if (from === 'client') return false;
    if (jobsNoticed(notice, text).length > 0) changed.add(link);
    return IDLE.test(text) && changed.delete(link) && COMMITTED.test(text);
  };
}

function created(method: string): Watcher {
  const asked = new WeakSet<Link>();
  return (text, from, link) => {
    if (from === 'client' && text.startsWith(`${method} `)) asked.add(link);
    return from === 'server' && asked.delete(link) && CREATED.test(text);
  };
}

/** Lets one request succeed, and cuts its connection in place of the answer that says so. */
function loseReply(taps: Tap[], isSuccess: Watcher, limitMs = AMBUSH_MS): Promise<boolean> {
  let lost = false;
  const rule: Interceptor = (chunk, from, link) => {
    if (lost) return 'pass';
    lost = isSuccess(chunk.toString('latin1'), from, link);
    return lost ? 'cut' : 'pass';
  };
  return withRule(taps, rule, () => within(limitMs, () => lost));
}
