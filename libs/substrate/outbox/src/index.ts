export { Dispatcher } from './dispatcher';
export { parseMessage, queueChannel, type Message } from './message';
export { moveToPoison } from './poison';
export { claimOutbox, finalizeOutbox, renewOutboxClaim, type OutboxRow } from './routines';
