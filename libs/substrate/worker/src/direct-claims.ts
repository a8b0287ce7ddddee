import { setImmediate as nextLoop, setTimeout as delay } from 'node:timers/promises';
import {
  claimedJob,
  jobsChannel,
  pollJobs,
  takeJobs,
  type ClaimRequest,
} from '@mailroom/job-truth';
import {
  DependencyUnavailable,
  HINT_GAP_MS,
  HINT_RECHECK_MS,
  WakeSignal,
  pause,
  TICK_SLACK_MS,
  untilTick,
} from '@mailroom/runtime';
import { runAttempt } from './attempt';
import { claimAlone, noteClaim } from './claim';
import { KindTurn, type TakeAnswer } from './kind-turn';
import type { Kind, WorkerContext } from './worker-context';

/** After this long without a poll, the dispatcher announces the kind's jobs again. */
const AWAKE_SECONDS = 4;
const RETRY_MS = 250;
const NO_HINT_MS = 3_600_000;

/** Takes due jobs straight from SQL while the worker is awake, as many in a round trip as there are slots. */
export class DirectClaims {
  /** The kind that has waited longest is first. */
  private readonly turns: KindTurn[];
  private readonly change = new WakeSignal();

  constructor(
    private readonly context: WorkerContext,
    kinds: Kind[],
  ) {
    this.turns = kinds.map((kind) => new KindTurn(kind));
  }

  /** A slot has come free, or a share has shrunk. */
  readonly onRoom = (): void => {
    for (const turn of this.turns) turn.worthAsking ||= turn.hasWork;
    this.change.ring();
  };

  async run(): Promise<void> {
    const { outages, stopping, log } = this.context;
    const pollMs = Math.min(...this.turns.map((turn) => this.listen(turn)));

    for (let nextPollAt = 0; ;) {
      await outages.allClear();
      if (stopping.aborted) break;
      try {
        // Waiting out the slack would wake the process again.
        if (performance.now() >= nextPollAt - TICK_SLACK_MS) {
          await this.poll(AWAKE_SECONDS);
          nextPollAt = performance.now() + untilTick(pollMs);
        } else if (!(await this.takeSome())) {
          await this.change.wait(nextPollAt - performance.now(), stopping);
          // Jobs that settled together free their slots together, and one claim fills them all.
          await nextLoop();
        }
      } catch (error) {
        if (!(error instanceof DependencyUnavailable)) throw error;
        log.warn({ error }, 'cannot look for work');
        outages.suspect();
        await pause(RETRY_MS, stopping);
      }
    }
    // Without it the queue takes over all the same, a few seconds later.
    if (outages.isClear) await Promise.race([this.poll(0).catch(() => undefined), delay(RETRY_MS)]);
  }

  /** Returns how often to poll, since a hint can be lost. */
  private listen(turn: KindTurn): number {
    const { database, stopping, track } = this.context;
    const hint = new WakeSignal(HINT_GAP_MS, HINT_RECHECK_MS);
    const relay = async (): Promise<void> => {
      while (!stopping.aborted) {
        await hint.wait(NO_HINT_MS, stopping);
        turn.worthAsking = true;
        this.change.ring();
      }
    };
    track(relay());
    return database.onHint(jobsChannel(turn.kind.kind), () => {
      turn.hasWork = true;
      hint.ring();
    }).pollMs;
  }

  private async poll(awakeSeconds: number): Promise<void> {
    const kinds = this.turns.map(({ kind }) => kind.kind);
    const due = await this.context.database.call(pollJobs, { kinds, awakeSeconds });
    for (const turn of this.turns) {
      turn.worthAsking ||= due.some(({ kind }) => kind === turn.kind.kind);
    }
  }

  /** False if there was no slot, or no reason to ask. */
  private async takeSome(): Promise<boolean> {
    const { database, slots, share, settings } = this.context;
    const wanting = this.turns.filter(({ worthAsking }) => worthAsking);
    const [turn] = wanting;
    if (slots.free === 0 || !turn) return false;
    this.turns.push(...this.turns.splice(this.turns.indexOf(turn), 1));

    const restriction = share.restrictionOn(turn.kind.kind);
    const itsSlots = Math.ceil(share.openSlots(slots.free) / wanting.length);
    const request = turn.request(itsSlots, settings.leaseSeconds, restriction);
    const releases = Array.from({ length: request.count }, () => slots.take());
    const askedAt = performance.now();
    try {
      const answers = await database.call(takeJobs, request);
      for (const answer of answers) this.act(turn, answer, askedAt, releases);
      const last = answers.at(-1);
      if (last?.more) {
        turn.hasWork = true;
        turn.worthAsking ||= this.mayFindMore(turn, last);
      }
    } finally {
      for (const release of releases) release();
    }
    return true;
  }

  /** A job that starts takes one of `releases` with it. */
  private act(turn: KindTurn, answer: TakeAnswer, askedAt: number, releases: (() => void)[]): void {
    const { database, settings, share, track } = this.context;
    const { kind } = turn;
    const { outcome, workspaceId, jobId, eventId, eventType, correlationId } = answer;
    turn.note(answer);
    if (!outcome || !workspaceId || !jobId || !eventId || !eventType || !correlationId) return;

    const { leaseSeconds } = settings;
    const request = { kind: kind.kind, workspaceId, jobId, eventId, eventType, leaseSeconds };
    noteClaim(this.context, request, { outcome, correlationId });
    if (outcome === 'claimed') {
      const job = claimedJob(database, { ...request, correlationId }, answer, askedAt);
      share.enter(job);
      const attempt = runAttempt(this.context, kind, job).catch(this.ifOutage);
      track(attempt.finally(releases.pop()).then(this.onRoom));
    }
    if (outcome === 'run_alone') track(this.runAlone(kind, request).then(this.onRoom));
  }

  /** Whether asking again at once could start one of the jobs that are left. */
  private mayFindMore(turn: KindTurn, { outcome }: TakeAnswer): boolean {
    // That job is out of the way now. One that was turned back may not be.
    if (outcome !== 'claimed') return outcome === 'finished' || outcome === 'given_up';
    // The kept slots are for other lanes, and one that gets work later sends a hint.
    return !turn.hasOneLane || this.context.share.restrictionOn(turn.kind.kind) === undefined;
  }

  private runAlone(kind: Kind, request: Omit<ClaimRequest, 'alone'>): Promise<void> {
    return claimAlone(this.context, request, async (claim) => {
      if (claim?.outcome === 'claimed') await runAttempt(this.context, kind, claim);
    }).catch(this.ifOutage);
  }

  // The lease runs out by itself, and SQL says then what is left to do.
  private readonly ifOutage = (error: unknown): void => {
    if (!(error instanceof DependencyUnavailable)) throw error;
    this.context.outages.suspect();
    this.context.log.warn({ error }, 'job left to its lease');
  };
}
