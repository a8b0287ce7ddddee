import type { Stack } from '../stack/stack';
import { AMBUSH_MS, withRule } from './fault';

// No job is announced until the workers have been silent for some seconds, and a worker whose
// calls were held that long first probes its way back.
export const PATIENCE_MS = 3 * AMBUSH_MS;
export const AT_MOST = 6;

/** Holds the scan-workers' polls, so that their jobs are announced, and their receives, so that those wait. */
export function whileScannersSleep(stack: Stack, work: () => Promise<boolean>): Promise<boolean> {
  const taps = stack.scanners.flatMap((replica) => [replica.taps.queues, replica.taps.database]);
  const isHeld = (chunk: Buffer): boolean =>
    chunk.toString('latin1', 0, 4) === 'GET ' || chunk.includes('poll_jobs');
  return withRule(taps, (chunk) => (isHeld(chunk) ? 'hold' : 'pass'), work).finally(() =>
    taps.forEach((tap) => tap.release()),
  );
}
