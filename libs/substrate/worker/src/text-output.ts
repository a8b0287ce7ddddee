import { setImmediate } from 'node:timers/promises';
import { wordsOf } from '@mailroom/database';
import { JobFailure, SkipJob } from './handler';
import type { TextPage } from './text-page';

export const MAX_TEXT_PAGES = 10_000;
/** In UTF-16 units, over all pages. */
export const MAX_TEXT_CHARACTERS = 5_000_000;
export const MAX_SEARCH_WORDS = 50_000;

const SOURCES: string[] = ['embedded', 'ocr'];
// A stretch of text that ends between two words, where there is such a place nearby.
const SLICE = /[^]{1,4096}[\p{L}\p{M}\p{N}]{0,256}/gu;

/** A version's text, as an extractor returns it. With no page, or too much, the job is skipped. */
export class TextOutput {
  readonly pages: TextPage[];

  constructor(pages: readonly TextPage[]) {
    if (pages.length === 0) throw new SkipJob('no_text');
    const characters = pages.reduce((sum, { text }) => sum + text.length, 0);
    if (pages.length > MAX_TEXT_PAGES || characters > MAX_TEXT_CHARACTERS) {
      throw new SkipJob('text_too_large');
    }
    if (!pages.every(isPage) || new Set(pages.map(({ number }) => number)).size < pages.length) {
      const detail = 'Each page needs a number of its own, from 1, and the source embedded or ocr.';
      throw new JobFailure('invalid_output', { permanent: true, detail });
    }
    this.pages = pages.map(({ number, text, source }) => ({
      number,
      text: storable(text),
      source,
    }));
  }
}

/** The first distinct words of the pages. It pauses often, so that leases are renewed meanwhile. */
export async function searchWordsOf(pages: TextPage[], signal: AbortSignal): Promise<string[]> {
  const words = new Set<string>();
  for (const { text } of pages) {
    for (const [slice] of text.matchAll(SLICE)) {
      for (const word of wordsOf(slice)) {
        if (words.add(word).size === MAX_SEARCH_WORDS) return [...words];
      }
      await setImmediate();
      signal.throwIfAborted();
    }
  }
  return [...words];
}

function isPage({ number, source }: TextPage): boolean {
  return Number.isInteger(number) && number >= 1 && number < 2 ** 31 && SOURCES.includes(source);
}

// PostgreSQL can hold neither NUL nor half a surrogate pair.
function storable(text: string): string {
  return text.replaceAll('\0', ' ').replace(/\p{Surrogate}/gu, '\uFFFD');
}
