import { ENDED, indexBy, type Breach, type History, type JobChange } from './history';

const breach = (rule: string, subject: string): Breach => ({ promise: 5, rule, subject });

/**
 * A message only wakes work. So it may go only once SQL says what became of its job: the job has
 * ended, or is back in the backlog. The dispatcher would heal an earlier deletion, and final rows
 * would never show it.
 */
export function* messagesOnlyWake(history: History): Iterable<Breach> {
  const changesOf = indexBy(history.jobChanges, ({ jobId }) => jobId);
  const poisoned = new Set(history.poisonBodies);

  for (const [id, message] of Object.entries(history.messages)) {
    const { queue, body, firstReceivedAt, acknowledgedAt } = message;
    if (acknowledgedAt === undefined) continue;
    const fields = parse(body);
    const changes = changesOf(String(fields.backgroundJobId));
    const [job] = changes;

    if (job === undefined || !isGenuine(fields, queue, job)) {
      if (!poisoned.has(body)) yield breach('a forged message was not set aside', id);
      continue;
    }
    const settles = ({ from, to, at }: JobChange): boolean =>
      at <= acknowledgedAt &&
      (ENDED.includes(to) || (from !== null && to === 'queued' && at >= firstReceivedAt));
    if (!changes.some(settles)) {
      yield breach('a message was acknowledged before the commit', job.jobId);
    }
  }
}

function isGenuine(fields: Record<string, unknown>, queue: string, job: JobChange): boolean {
  return (
    queue === `mailroom-${job.kind}` &&
    fields.v === 1 &&
    fields.workspaceId === job.workspaceId &&
    fields.eventId === job.eventId &&
    fields.eventType === job.eventType
  );
}

function parse(body: string): Record<string, unknown> {
  try {
    return { ...(JSON.parse(body) as object) };
  } catch {
    return {};
  }
}
