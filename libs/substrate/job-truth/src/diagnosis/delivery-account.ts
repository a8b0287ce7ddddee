import { causeOf } from './condition';
import type { JobTrace } from './routines';

interface DeliveryState {
  status: string;
  settledBy: string | null;
  /** Of its newest job. */
  lastErrorCategory: string | null;
  responseStatus: number | null;
  nextAttemptAt: Date | null;
}

export interface DeliveryAccount {
  summary: string;
  nextStep: string;
}

/** The categories that an answer's status led to. */
const ANSWERED = /^destination_(busy|error|redirected|rejected)$/;

/** The one telling of a delivery, wherever it is shown. */
export function accountOfDelivery(delivery: DeliveryState): DeliveryAccount {
  const {
    status,
    settledBy,
    lastErrorCategory: category,
    responseStatus,
    nextAttemptAt,
  } = delivery;
  const cause = causeOfFailure(category, responseStatus);

  if (status === 'pending') {
    const failure = category === null ? '' : `The last attempt at the delivery failed: ${cause}. `;
    const next = nextAttemptAt
      ? `The next attempt is due at ${nextAttemptAt.toISOString()}.`
      : 'It is being sent.';
    return { summary: failure + next, nextStep: 'Wait.' };
  }
  if (status === 'unknown') {
    return {
      summary: `The delivery may or may not have arrived: ${cause}.`,
      nextStep: 'Find out whether it arrived. Then mark it as delivered or failed, or resend it.',
    };
  }

  const nextStep =
    status === 'failed' ? 'If it is still wanted, mend the cause and resend it.' : 'Nothing.';
  if (settledBy === 'admin')
    return { summary: `An admin marked the delivery as ${status}.`, nextStep };
  if (settledBy === 'receipt') {
    return { summary: `Its destination reported the delivery as ${status}.`, nextStep };
  }
  const summary = status === 'failed' ? `The delivery failed: ${cause}.` : 'The delivery arrived.';
  return { summary, nextStep };
}

/** Undefined unless this is the newest job of a workspace's delivery. */
export function accountOfJob(job: JobTrace): DeliveryAccount | undefined {
  if (job.deliveryStatus === null || job.deletedAt !== null) return undefined;
  const nextAttemptAt = job.status === 'queued' ? job.dueAt : null;
  return accountOfDelivery({ ...job, status: job.deliveryStatus, nextAttemptAt });
}

function causeOfFailure(category: string | null, responseStatus: number | null): string {
  if (category === 'outcome_unknown') {
    return responseStatus === null
      ? 'it was sent, and no answer was recorded'
      : `its destination answered HTTP ${responseStatus}, which does not say whether it took it`;
  }
  const isAnswered = responseStatus !== null && ANSWERED.test(category ?? '');
  return causeOf(category) + (isAnswered ? ` (HTTP ${responseStatus})` : '');
}
