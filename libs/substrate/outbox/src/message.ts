import { isUuid } from '@mailroom/database';

/** All that travels on a queue. It wakes work; it authorizes nothing, and reports nothing. */
export interface Message {
  v: 1;
  eventId: string;
  eventType: string;
  workspaceId: string;
  backgroundJobId: string;
}

/** Undefined for anything but version 1 of the contract. Fields that it does not name are dropped. */
export function parseMessage(body: string): Message | undefined {
  let json: unknown;
  try {
    json = JSON.parse(body);
  } catch {
    return undefined;
  }
  const { v, eventId, eventType, workspaceId, backgroundJobId } = (json ?? {}) as Record<
    string,
    unknown
  >;
  const valid =
    v === 1 &&
    isUuid(eventId) &&
    isUuid(workspaceId) &&
    isUuid(backgroundJobId) &&
    typeof eventType === 'string' &&
    /^[\w.-]{1,100}$/.test(eventType);
  // Blob names are made from the workspace's id, and are case-sensitive where SQL's ids are not.
  return valid
    ? { v, eventId, eventType, workspaceId: workspaceId.toLowerCase(), backgroundJobId }
    : undefined;
}

/** The database channel that hints at new messages on a kind's queue. */
export const queueChannel = (kind: string): string => `mailroom_queue_${kind}`;
