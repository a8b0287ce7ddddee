import { deferJob, failJob, type ClaimedJob } from '@mailroom/job-truth';
import { LeaseLost } from '@mailroom/lease';
import { backoffMs, stackFrames, type Log } from '@mailroom/runtime';
import { DeferJob } from './defer-job';
import { failureOf } from './failure';
import { HandlerStuck, runHandler } from './run-handler';
import type { ENDINGS } from './worker-metrics';
import type { Kind, WorkerContext } from './worker-context';

type Ending = (typeof ENDINGS)[number];

interface Attempt {
  kind: Kind;
  claim: ClaimedJob;
  log: Log;
}

/** Runs a claimed job, records how it ended, and lets go of its lease and its share. */
export async function runAttempt(
  context: WorkerContext,
  kind: Kind,
  claim: ClaimedJob,
): Promise<Ending> {
  const { settings, storage, interruption, metrics, tracer, share } = context;
  const { correlationId, jobId, attempt } = claim;
  const log = context.log.child({ correlationId, jobId, kind: kind.kind, attempt });
  const stopTimer = metrics.attempts.startTimer({ kind: kind.kind });
  const span = tracer?.start({
    kind: 'consumer',
    name: `process ${kind.kind}`,
    correlationId: claim.correlationId,
    attributes: {
      'mailroom.workspace.id': claim.workspaceId,
      'mailroom.job.id': jobId,
      'mailroom.job.attempt': claim.attempt,
    },
  });

  let ending: Ending | undefined;
  let failure: string | undefined;
  try {
    log.debug({}, 'job claimed');
    await runHandler({
      id: jobId,
      workspaceId: claim.workspaceId,
      eventType: claim.eventType,
      attempt: claim.attempt,
      lease: claim.lease,
      kind,
      timeLimitSeconds: settings.timeLimitSeconds || kind.timeLimitSeconds,
      log,
      storage,
      interruption,
    });
    ending = 'succeeded';
    log.info({}, 'job succeeded');
  } catch (error) {
    if (error instanceof DeferJob) {
      ending = await recordDeferral({ kind, claim, log }, error);
      if (ending !== 'deferred') failure = ending;
    } else {
      failure = error instanceof LeaseLost ? 'lease_lost' : failureOf(error).category;
      // Recording a failure would free the job while its handler still runs.
      if (error instanceof HandlerStuck) throw error;
      ending = await recordFailure(context, { kind, claim, log }, error);
    }
  } finally {
    claim.lease.release();
    share.leave(claim);
    span?.end({ attributes: { 'mailroom.job.outcome': ending }, failure });
  }
  stopTimer({ outcome: ending });
  return ending;
}

async function recordDeferral(
  { claim, log }: Attempt,
  { seconds, reason }: DeferJob,
): Promise<Ending> {
  const recorded = await claim.lease.call(deferJob, { seconds, reason }).catch(ifLeaseLost);
  const ending = recorded?.outcome ?? 'lease_lost';
  if (ending === 'lease_lost') log.warn({}, 'lease lost');
  else if (ending === 'given_up') log.error({ reason }, 'job needs attention');
  else log.info({ reason, seconds }, 'job deferred');
  return ending;
}

async function recordFailure(
  { outages }: WorkerContext,
  { kind, claim, log }: Attempt,
  error: unknown,
): Promise<Ending> {
  const { category, detail, permanent, unanswered, retryAfterMs = 0 } = failureOf(error);
  if (!permanent) outages.suspect();

  const delayMs = Math.max(backoffMs(claim.attempt, kind.backoff), Math.ceil(retryAfterMs));
  const retryInMs = permanent ? null : delayMs;
  const recorded =
    error instanceof LeaseLost
      ? undefined
      : await claim.lease
          .call(failJob, { category, detail, unanswered, retryInMs })
          .catch(ifLeaseLost);

  const ending = recorded?.outcome ?? 'lease_lost';
  const at = category === 'handler_error' ? stackFrames(error) : undefined;
  if (ending === 'lease_lost') log.warn({}, 'lease lost');
  else if (ending === 'given_up') log.error({ category, at }, 'job needs attention');
  else log.warn({ category, at, retryInMs }, 'attempt failed');
  return ending;
}

function ifLeaseLost(error: unknown): undefined {
  if (!(error instanceof LeaseLost)) throw error;
  return undefined;
}
