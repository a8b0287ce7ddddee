import { setTimeout as delay } from 'node:timers/promises';
import { jobsNoticed } from '../observers/notices';
import { onScan } from '../observers/wire';
import type { Scene } from '../scene';
import type { Replica } from '../stack/replica';
import { within } from '../waiting';
import { AMBUSH_MS, pastTheLeaseMs, type Fault } from './fault';

/** How long to wait for a stopped worker's job to be claimed again. */
const TAKEOVER_MS = 30_000;
const UUID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;
const VERDICT = /\b(clean|malicious)\b/;

/** Each strikes a scan-worker at a chosen moment of a scan. */
export const SCAN_FAULTS: Fault[] = [
  { sort: 'scan-frozen', lane: 'scan-workers', atMost: 40, inject: freezeScan },
  { sort: 'commit-overtaken', lane: 'scan-workers', atMost: 40, inject: overtakeCommit },
  { sort: 'killer-file', lane: 'scan-workers', inject: killOnEveryAttempt, atMost: 5 },
];

/** Stops a worker in the middle of a scan, and wakes it when its lease is over. */
async function freezeScan({ stack }: Scene): Promise<boolean> {
  let frozen: Replica | undefined;
  const removals = stack.scanners.map((replica) =>
    replica.taps.scanner.add(
      onScan(() => {
        if (frozen === undefined && replica.signal('SIGSTOP')) frozen = replica;
        return undefined;
      }),
    ),
  );
  if (await within(AMBUSH_MS, () => frozen)) await delay(pastTheLeaseMs(stack));
  for (const remove of removals) remove();
  return frozen?.signal('SIGCONT') ?? false;
}

/**
 * Stops a worker with its verdict on the wire, and delivers that verdict while the other worker
 * holds the job. Only the token can tell the two apart.
 */
async function overtakeCommit({ stack }: Scene): Promise<boolean> {
  const held: { replica: Replica; link: object }[] = [];
  const started = new Set<string>();
  let contested: string[] | undefined;
  let answered = false;
  const removals = stack.scanners.map((replica) =>
    replica.taps.database.add((chunk, from, link) => {
      const text = chunk.toString('latin1');
      if (from === 'server') {
        answered ||= link === held[0]?.link;
        for (const id of jobsNoticed('job-started', text)) started.add(id);
        return 'pass';
      }
      // Whichever routine records a verdict is given that, and its job.
      if (!VERDICT.test(text) || held.length === 2 || replica === held[0]?.replica) return 'pass';
      const jobIds = (text.match(UUID) ?? []).filter((id) => started.has(id));
      if (jobIds.length > 0) contested ??= jobIds;
      if (!jobIds.some((id) => contested?.includes(id))) return 'pass';
      held.push({ replica, link });
      if (held.length === 1) replica.signal('SIGSTOP');
      return 'hold';
    }),
  );

  const overtaken =
    (await within(AMBUSH_MS, () => held[0])) && (await within(TAKEOVER_MS, () => held[1]));
  held[0]?.replica.taps.database.release();
  const delivered = overtaken && (await within(pastTheLeaseMs(stack), () => answered));
  for (const remove of removals) remove();
  for (const { replica } of held) {
    replica.taps.database.release();
    replica.signal('SIGCONT');
  }
  return delivered;
}

/**
 * The next file to be scanned kills each worker that scans it, as often as the ceiling allows. A spared
 * worker only loses its connection to clamd.
 */
async function killOnEveryAttempt({ stack, signal }: Scene): Promise<boolean> {
  const { maxAttempts } = stack.plan;
  let killer: string | undefined;
  let kills = 0;
  const removals = stack.scanners.map((replica) =>
    replica.taps.scanner.add(
      onScan(({ file }) => {
        if (!replica.isSpared) killer ??= file;
        if (file !== killer || kills === maxAttempts) return undefined;
        kills += Number(replica.isSpared || replica.signal('SIGKILL'));
        return 'cut';
      }),
    ),
  );
  let attempts = 0;
  const hasEnded = async (): Promise<boolean> => {
    const jobs = await stack.sql<{ attempts: number; open: boolean }>(`
      SELECT attempts, finished_at IS NULL AS open FROM mailroom.job
      WHERE kind = 'scan'
        AND document_id = (SELECT id FROM mailroom.document WHERE name = '${String(killer)}')`);
    attempts = Math.max(0, ...jobs.map((job) => job.attempts));
    return signal.aborted || !jobs.some(({ open }) => open);
  };
  if (await within(AMBUSH_MS, () => killer)) await within(maxAttempts * TAKEOVER_MS, hasEnded, 500);
  for (const remove of removals) remove();
  await Promise.all(stack.scanners.map((replica) => replica.ready()));
  return attempts >= maxAttempts;
}
