import type { Interceptor, Link } from '@mailroom/testing/fault-proxy';
import type { Server } from '../stack/tap';
import { within } from '../waiting';
import { AMBUSH_MS, withRule, type Fault } from './fault';

/** A command has completed, and PostgreSQL is outside any transaction again. */
const COMMITTED = /(SELECT \d+|COMMIT)\0Z\0{3}.I$/s;
const CREATED = /^HTTP\/1.1 201/;

export const LOST_REPLIES: Fault[] = [
  lostReply('upload-commit', 'database', /accept_upload/, COMMITTED),
  lostReply('claim', 'database', /claim_job|take_job/, COMMITTED),
  lostReply('verdict-commit', 'database', /record_verdict/, COMMITTED),
  lostReply('blob-write', 'blobs', /^PUT /, CREATED),
  lostReply('send', 'queues', /^POST /, CREATED),
];

/** Lets one request succeed, and cuts its connection in place of the answer that says so. */
function lostReply(name: string, server: Server, request: RegExp, success: RegExp): Fault {
  return {
    sort: `${name}-reply-lost`,
    lane: server === 'database' ? 'database' : 'storage',
    inject({ stack }) {
      const asked = new WeakSet<Link>();
      let lost = false;
      const rule: Interceptor = (chunk, from, link) => {
        const text = chunk.toString('latin1');
        if (from === 'client' && request.test(text)) asked.add(link);
        if (from === 'client' || lost || !asked.delete(link)) return 'pass';
        lost = success.test(text);
        return lost ? 'cut' : 'pass';
      };
      return withRule(stack.taps(server), rule, () => within(AMBUSH_MS, () => lost));
    },
  };
}
