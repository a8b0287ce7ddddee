// The API tells where a search matched, but not which words. These follow docs/reference/search.md.

const SINGLES: Partial<Record<string, string>> = {
  ł: 'l',
  ø: 'o',
  đ: 'd',
  ð: 'd',
  ħ: 'h',
  ŧ: 't',
  ı: 'i',
  ς: 'σ',
};
const PAIRS = new Map(Object.entries({ ss: 'ß', ae: 'æ', oe: 'œ', th: 'þ', fi: 'ﬁ', fl: 'ﬂ' }));
const PAIR_OR_LETTER = new RegExp(`${[...PAIRS.keys()].join('|')}|.`, 'gu');
/** Latin, Greek and Cyrillic letters that have a case or an accent, and full-width forms. */
const FOLDED = /[A-Z\u00c0-\u02ff\u0370-\u0482\u048a-\u0556\u1e00-\u1fff\uff10-\uff5a]/g;
const TERM = /(-?)(?:["“„]([^"“”]*)["“”]?|(\S+))/gu;
const WORD = /\p{L}+|\p{N}+/gu;
const UNSPACED = /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]/u;

/** It keeps the length, so that a place in the result is a place in the text, however long. */
function fold(text: string): string {
  return text.replace(FOLDED, (letter) => {
    const base = letter.normalize('NFKD').toLowerCase().charAt(0);
    return SINGLES[base] ?? base;
  });
}

/** Matches the word with any accents set apart, and with two letters written as one. */
function spelling(word: string): string {
  let plain = word;
  for (const [pair, letter] of PAIRS) plain = plain.replaceAll(letter, pair);
  return plain.replace(PAIR_OR_LETTER, (part) => `(?:${part}|${PAIRS.get(part) ?? '[]'})\\p{M}*`);
}

/** What may not stand next to a word's end, if the word is to end there. */
function neighbour(word: string): string {
  if (UNSPACED.test(word)) return '[]';
  return /\p{N}/u.test(word) ? '\\p{N}' : `(?!${UNSPACED.source})[\\p{L}\\p{M}]`;
}

function patternsOf(q: string, anyPart: boolean): string[] {
  return [...q.matchAll(TERM)].flatMap(([, minus, phrase, bare]) => {
    const words = fold(phrase ?? bare ?? '')
      .replaceAll(/\p{M}/gu, '')
      .match(WORD);
    if (minus || words === null) return [];
    const inRow = words.map(spelling).join('[^\\p{L}\\p{N}\\p{M}]*');
    const isPrefix = phrase === undefined && words.length === 1 && !/\p{N}/u.test(words[0]);
    const end = isPrefix ? '' : `(?!${neighbour(words.at(-1) ?? '')})`;
    return anyPart ? inRow : `(?<!${neighbour(words[0])})${inRow}${end}`;
  });
}

/** Where each match starts and ends. In a name, `anyPart` of a word may match. */
export function findMatches(
  text: string,
  q: string,
  { anyPart = false, most = 1000 } = {},
): [start: number, end: number][] {
  // Of two terms that begin at one place, the longer is marked.
  const patterns = patternsOf(q, anyPart).sort((a, b) => b.length - a.length);
  if (patterns.length === 0) return [];
  const matches: [number, number][] = [];
  for (const { 0: match, index } of fold(text).matchAll(new RegExp(patterns.join('|'), 'gu'))) {
    matches.push([index, index + match.length]);
    if (matches.length === most) break;
  }
  return matches;
}

/** The text in pieces, of which every second one matches. */
export function splitAtMatches(text: string, q: string, anyPart = false): string[] {
  const cuts = [0, ...findMatches(text, q, { anyPart }).flat()];
  return cuts.map((cut, index) => text.slice(cut, cuts[index + 1]));
}
