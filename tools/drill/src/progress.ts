import { totalOf, type Tally } from './faults/schedule';
import type { Scene } from './scene';

const PROGRESS_MS = 15_000;

/** Says how far the drill is, until the function that it returns is called. */
export function reportProgress(
  { history, mishaps }: Scene,
  tally: Tally,
  plannedFaults: number,
  say: (progress: string) => void,
): () => void {
  let before = 0;
  const timer = setInterval(() => {
    const { uploads, scans, downloads } = history;
    const rate = Math.round(((uploads.length - before) * 1000) / PROGRESS_MS);
    before = uploads.length;
    const tookEffect = totalOf(tally, 'tookEffect');
    say(
      `${uploads.length} uploads (${rate}/s), ${scans.length} scans, ${downloads.length} downloads, ` +
        `${tookEffect} of ${plannedFaults} faults (${totalOf(tally, 'tried') - tookEffect} misses), ` +
        `${mishaps.messages.length} errors`,
    );
  }, PROGRESS_MS);
  return () => clearInterval(timer);
}
