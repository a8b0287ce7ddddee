import { Database } from '@mailroom/database';
import { deliveryRoutines } from '@mailroom/deliveries';
import { Log } from '@mailroom/runtime';
import { Injectable } from '@nestjs/common';
import type { Response } from 'express';
import { correlationIdOf } from '../http/observe-requests';
import { Problem } from '../http/problem';
import { KeyedRequests } from '../idempotency/keyed-requests';
import type { DecisionBody } from './delivery-inputs';

interface Resolution {
  workspaceId: string;
  deliveryId: string;
  decision: DecisionBody['outcome'];
  by: string;
  /** The refusal if its document has been deleted. */
  missing: () => Problem;
}

/** Carries out a decision on a delivery, for a workspace's admin or for the platform. */
@Injectable()
export class DeliveryResolver {
  constructor(
    private readonly database: Database,
    private readonly keyed: KeyedRequests,
    private readonly log: Log,
  ) {}

  /** The routine does not ask whose delivery it is, so `read` must have found it for this caller. */
  async resolve<Delivery extends { status: string }>(
    { by, missing, ...resolution }: Resolution,
    response: Response,
    read: () => Promise<Delivery>,
  ): Promise<Delivery> {
    const decided = { ...resolution, correlationId: correlationIdOf(response) };
    await this.keyed.once(response, async () => {
      const { outcome } = await this.database.callOne(deliveryRoutines.resolve, decided);
      if (outcome === 'not_found') throw missing();
      if (outcome !== 'resolved') throw notResolvable(outcome, (await read()).status);
      this.log.info({ ...decided, by }, 'delivery resolved');
      return { outcome };
    });
    return read();
  }
}

const RESEND_BARS: Partial<Record<string, string>> = {
  content_blocked:
    'It would announce as clean a file that is now blocked, so it is not sent again.',
  destination_deleted: 'Its destination has been deleted, so it cannot be sent again.',
};

function notResolvable(outcome: string, status: string): Problem {
  const bar = RESEND_BARS[outcome];
  if (bar) return new Problem('delivery_not_resolvable', bar, outcome);
  return new Problem(
    'delivery_not_resolvable',
    `The delivery is ${status}. Only an unknown one can be settled, and only an unknown or failed one resent.`,
    status,
  );
}
