import type { Breach, History } from './history';
import { messagesOnlyWake } from './messages-only-wake';
import { nothingLost } from './nothing-lost';
import { nothingUncleanLeaves } from './nothing-unclean-leaves';
import { oneOutcome } from './one-outcome';
import { ownJobOnly } from './own-job-only';

/** Holds a history against the five promises. Nothing in this folder imports the product. */
export function check(history: History): Breach[] {
  const promises = [nothingLost, nothingUncleanLeaves, oneOutcome, ownJobOnly, messagesOnlyWake];
  return promises.flatMap((promise) => [...promise(history)]);
}
