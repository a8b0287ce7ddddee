import { readPages } from '@mailroom/database';
import { LeaseLost } from '@mailroom/lease';
import { unlessAborted } from '@mailroom/runtime';
import { SkipJob, type Job, type TextJob } from './handler';
import { outputRoutines } from './routines';

/** The job's extracted text, through the content gate. */
export async function openText({ lease, signal }: Job): ReturnType<TextJob['openText']> {
  const pages = await readPages(async (from) => {
    const rows = await unlessAborted(lease.callForRows(outputRoutines.openText, { from }), signal);
    const [first] = rows;
    if (first === undefined) throw new LeaseLost();
    if (first.gate !== 'open') throw new SkipJob('content_blocked');
    if (from === 0 && !first.readingId) throw new SkipJob('text_unavailable');
    return rows;
  });
  return { pages, text: pages.map(({ text }) => text).join('\n\n') };
}
