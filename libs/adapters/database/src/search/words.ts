// What is stored was made by this file. After a change, add a version with "-reindex-" in its name.

/** A word as it is compared, and about where it begins in the text. */
export interface Word {
  word: string;
  at: number;
}

// Bounded, since normalizing a long run of combining marks takes quadratic time.
const LETTERS = String.raw`[\p{L}\p{M}\p{N}\u00ad\u200c\u200d]{1,256}`;
const LINE_END = String.raw`(?:(?<=\p{L}\p{M}?)[-\u2010]|(?<=\u00ad))[ \t]{0,8}\r?\n\s{0,80}(?=\p{L})`;
const RUN = new RegExp(`(${LETTERS})(?:${LINE_END}(${LETTERS}))?`, 'gu');
// Nothing marks where these scripts' words end, so each character stands for one. Unicode files
// the Japanese long-vowel mark under no script.
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]`;
const WORD = new RegExp(String.raw`${UNSPACED}|\p{N}+|(?:(?!${UNSPACED})[\p{L}\p{M}])+`, 'gu');
const EXACT = new RegExp(String.raw`${UNSPACED}|\p{N}`, 'u');
const PLAIN = /^(?:[a-zA-Z]+|\d+)$/;
// Accents, Hebrew and Arabic vowel points, the Arabic filler, and what only guides typesetting.
const UNTYPED = /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u0652]|\u0640|\u00ad|\u200c|\u200d/g;
// Letters that Unicode does not take apart.
const TYPED_AS: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  þ: 'th',
  ł: 'l',
  ø: 'o',
  đ: 'd',
  ð: 'd',
  ħ: 'h',
  ŧ: 't',
  ı: 'i',
  ς: 'σ',
};
const SPECIAL = new RegExp(`[${Object.keys(TYPED_AS).join('')}]`, 'g');
/** Stands between words that are not neighbours in the text. No query can hold it. */
export const GAP = '|';
const WORDS_AROUND_A_BREAK = 8;

/** In order, without case or accents. Digits and letters are separate words. */
export const wordsOf = (text: string): string[] => placedWordsOf(text).map(({ word }) => word);

/** A number, or a character of a script without spaces: its neighbours are part of what is meant. */
export const isExact = (word: string): boolean => EXACT.test(word);

/**
 * A hyphen at a line's end may break one word or join two. The text is given with the one, and
 * after it each such place again with the two.
 */
export function placedWordsOf(text: string): Word[] {
  const words: Word[] = [];
  const breaks: { from: number; to: number; apart: Word[] }[] = [];
  for (const { 1: head = '', 2: tail, index: at } of text.matchAll(RUN)) {
    const from = words.length;
    let passed = 0;
    for (const word of fold(head + (tail ?? ''))) {
      words.push({ word, at: at + passed });
      passed += word.length;
    }
    if (tail === undefined) continue;
    const apart = [...fold(head), ...fold(tail)].map((word) => ({ word, at }));
    breaks.push({ from, to: words.length, apart });
  }
  return words.concat(
    breaks.flatMap(({ from, to, apart }) => [
      { word: GAP, at: 0 },
      ...words.slice(Math.max(0, from - WORDS_AROUND_A_BREAK), from),
      ...apart,
      ...words.slice(to, to + WORDS_AROUND_A_BREAK),
    ]),
  );
}

function fold(run: string): string[] {
  if (PLAIN.test(run)) return [run.toLowerCase()];
  const folded = run
    .normalize('NFKD')
    .toLowerCase()
    .replace(UNTYPED, '')
    .replace(SPECIAL, (letter) => TYPED_AS[letter] ?? letter)
    .normalize('NFC');
  return folded.match(WORD) ?? [];
}

/** Every word has a space on each side, so a word, a prefix and a phrase are each a substring. */
export const spaced = (words: string[]): string => ` ${words.join(' ')} `;
