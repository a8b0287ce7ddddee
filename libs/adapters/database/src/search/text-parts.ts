import { keysOf } from './index-keys';
import { spaced, wordsOf } from './words';

interface Page {
  number: number;
  source: string;
  text: string;
}

/** A row of `text_page`, with its index keys. `part` counts from 0 through the whole text. */
export interface TextPart extends Page {
  part: number;
  words: string;
  keys: string;
}

// Each ends between two words, where there is such a place nearby.
const PART = /[^]{1,8000}[\p{L}\p{M}\p{N}]{0,256}/gu;
const OVERLAP = /^[^]{0,400}[\p{L}\p{M}\p{N}]{0,256}/u;

/**
 * Cuts pages into parts that one statement can handle, however long a page is. A part's words run
 * on into the next of its page, so that no cut hides a phrase.
 */
export function* partsOf(pages: Iterable<Page>): Generator<TextPart> {
  let part = 0;
  for (const { number, source, text: page } of pages) {
    if (page === '') yield { part: part++, number, source, text: '', words: '', keys: '' };
    for (const { 0: text, index } of page.matchAll(PART)) {
      const words = wordsOf(text + (OVERLAP.exec(page.slice(index + text.length))?.[0] ?? ''));
      const keys = keysOf(words).join(' ');
      yield { part: part++, number, source, text, words: spaced(words), keys };
    }
  }
}

/** Puts parts, in order, back together. */
export function pagesOf<Part extends Page>(
  parts: Iterable<Part>,
): Pick<Part, 'number' | 'text' | 'source'>[] {
  const pages: Page[] = [];
  for (const { number, text, source } of parts) {
    const last = pages.at(-1);
    if (last?.number === number) last.text += text;
    else pages.push({ number, text, source });
  }
  return pages;
}
