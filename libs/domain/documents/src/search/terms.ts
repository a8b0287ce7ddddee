import { isExact, keysOf, spaced, wordsOf } from '@mailroom/database';

/** One thing that a query asks for, as the routines take it. */
export interface Term {
  /** Its place in the query. */
  term: number;
  isExcluded: boolean;
  /** What a name's words, or a text's, must hold as a substring. */
  inName: string;
  inText: string;
  /** The index keys, with spaces between. One that ends in * is a prefix. */
  keys: string;
}

const MAX_TERMS = 16;
// Phones and word processors put in curly quotes.
const PIECE = /(-?)(?:["“„«]([^"“”»]*)["“”»]?|([^\s"“„«]+))/gu;

/**
 * A plain word is a prefix. A phrase is whole words in a row, and so is whatever holds a number,
 * such as INV-2024/001, or a script without spaces.
 */
export function termsOf(q: string): Term[] {
  const terms = [...q.matchAll(PIECE)].flatMap(([, minus, phrase, bare]) => {
    const isExcluded = minus === '-';
    const words = wordsOf(phrase ?? bare ?? '');
    if (words.length === 0) return [];
    if (phrase !== undefined || words.some(isExact) || (isExcluded && words.length > 1)) {
      const keys = keysOf(words).join(' ');
      return { isExcluded, inName: words.join(' '), inText: spaced(words), keys };
    }
    return words.map((word) => ({
      isExcluded,
      inName: word,
      inText: ` ${word}`,
      keys: `${keysOf([word]).join('')}*`,
    }));
  });
  return terms.slice(0, MAX_TERMS).map((asked, term) => ({ ...asked, term }));
}
