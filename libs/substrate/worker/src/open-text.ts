import { LeaseLost } from '@mailroom/lease';
import { unlessAborted } from '@mailroom/runtime';
import { SkipJob, type Job, type TextJob } from './handler';
import { outputRoutines } from './routines';
import type { TextPage } from './text-page';

/** The job's extracted text, through the content gate. */
export async function openText({ lease, signal }: Job): ReturnType<TextJob['openText']> {
  const rows = await unlessAborted(lease.callForRows(outputRoutines.openText, {}), signal);
  const [first] = rows;
  if (first === undefined) throw new LeaseLost();
  if (first.gate !== 'open') throw new SkipJob('content_blocked');
  if (first.number === null) throw new SkipJob('text_unavailable');

  const pages = rows.map(({ number, text, source }) => ({ number, text, source }) as TextPage);
  return { pages, text: pages.map(({ text }) => text).join('\n\n') };
}
