import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { partsOf, type TextPart } from '@mailroom/database';
import { LeaseLost } from '@mailroom/lease';
import { JobFailure, SkipJob, type Job } from './handler';
import { outputRoutines } from './routines';
import type { TextPage } from './text-page';

export const MAX_TEXT_PAGES = 100_000;
/** In UTF-16 units, over all pages. */
export const MAX_TEXT_CHARACTERS = 200_000_000;

const SOURCES: string[] = ['embedded', 'ocr'];
// A call holds its document's lock, so the lease's renewal waits for it.
const PARTS_PER_CALL = 16;

/** A version's text, as an extractor returns it. With no page, or too much, the job is skipped. */
export class TextOutput {
  readonly pages: TextPage[];

  constructor(pages: readonly TextPage[]) {
    if (pages.length === 0) throw new SkipJob('no_text');
    const characters = pages.reduce((sum, { text }) => sum + text.length, 0);
    requireAtMost(MAX_TEXT_PAGES, pages.length, 'pages');
    requireAtMost(MAX_TEXT_CHARACTERS, characters, 'characters');
    if (!pages.every(isPage) || new Set(pages.map(({ number }) => number)).size < pages.length) {
      const detail = 'Each page needs a number of its own, from 1, and the source embedded or ocr.';
      throw new JobFailure('invalid_output', { permanent: true, detail });
    }
    this.pages = pages
      .map(({ number, text, source }) => ({
        number,
        text: storable(text),
        source,
      }))
      .sort((a, b) => a.number - b.number);
  }
}

interface Draft {
  readingId: string;
  /** The last ones, which are not stored yet. */
  parts: TextPart[];
  partCount: number;
  pageCount: number;
}

/** Stores all but the end of a text, in short calls. Returns what complete_with_text takes. */
export async function draftText(
  { lease, signal }: Pick<Job, 'lease' | 'signal'>,
  pages: TextPage[],
): Promise<Draft> {
  const draft: Draft = {
    readingId: randomUUID(),
    parts: [],
    partCount: 0,
    pageCount: pages.length,
  };
  for (const part of partsOf(pages)) {
    if (draft.parts.length === PARTS_PER_CALL) {
      const values = { readingId: draft.readingId, parts: draft.parts.splice(0) };
      if (!(await lease.call(outputRoutines.draftText, values))?.held) throw new LeaseLost();
    }
    draft.parts.push(part);
    draft.partCount += 1;
    await setImmediate();
    signal.throwIfAborted();
  }
  return draft;
}

function requireAtMost(limit: number, count: number, unit: string): void {
  if (count <= limit) return;
  const has = count.toLocaleString('en');
  const most = limit.toLocaleString('en');
  throw new SkipJob('text_too_large', `The text has ${has} ${unit}, and the limit is ${most}.`);
}

function isPage({ number, source }: TextPage): boolean {
  return Number.isInteger(number) && number >= 1 && number < 2 ** 31 && SOURCES.includes(source);
}

// PostgreSQL can hold neither NUL nor half a surrogate pair.
function storable(text: string): string {
  return text.replaceAll('\0', ' ').replace(/\p{Surrogate}/gu, '\uFFFD');
}
