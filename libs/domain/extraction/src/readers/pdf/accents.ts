import type { Glyph } from './runs';

// TeX sets an accent as a glyph of its own, and moves back to set the letter under it.
const MARKS = new Map([
  ['`', '\u0300'],
  ['´', '\u0301'],
  ['ˆ', '\u0302'],
  ['^', '\u0302'],
  ['˜', '\u0303'],
  ['~', '\u0303'],
  ['¯', '\u0304'],
  ['ˉ', '\u0304'],
  ['˘', '\u0306'],
  ['˙', '\u0307'],
  ['¨', '\u0308'],
  ['˚', '\u030a'],
  ['˝', '\u030b'],
  ['ˇ', '\u030c'],
  ['¸', '\u0327'],
  ['˛', '\u0328'],
]);
// Those of Latin, Greek and Cyrillic, Hebrew and Arabic. Other scripts draw theirs in order.
const COMBINING = /^(?=\p{M})[\u0300-\u06ff]+$/u;
const LONGEST_RUN = 200;
const DOTLESS: Record<string, string> = { ı: 'i', ȷ: 'j' };

/** Joins each accent to the letter that it stands over or under. */
export function withAccents(glyphs: readonly Glyph[]): Glyph[] {
  const joined: Glyph[] = [];
  let waiting = '';
  for (const [at, glyph] of glyphs.entries()) {
    const isCombining = glyph.text >= '\u0300' && COMBINING.test(glyph.text);
    const mark = isCombining ? glyph.text : MARKS.get(glyph.text);
    if (mark === undefined) {
      joined.push(waiting === '' ? glyph : marked(glyph, waiting));
      waiting = '';
      continue;
    }
    const after = glyphs[at + 1];
    // A combining mark has no width, and in Latin script it starts where its letter ends.
    const followsLetter = isCombining && mark < '\u0370';
    if (!followsLetter && after && bears(after, glyph)) {
      waiting += mark;
      continue;
    }
    // One that is drawn apart comes after the whole run that holds its letter.
    const recent = joined.slice(-LONGEST_RUN);
    const found = followsLetter ? -1 : recent.findLastIndex((letter) => bears(letter, glyph));
    const index = joined.length - (found < 0 ? 1 : recent.length - found);
    const letter = joined[index];
    if (letter && (found >= 0 || isCombining)) joined[index] = marked(letter, mark);
    else joined.push(glyph);
  }
  return joined;
}

function bears(letter: Glyph, accent: Glyph): boolean {
  const middle = (accent.start + accent.end) / 2;
  return middle > letter.start && middle < letter.end && /^(?!\p{Lm})\p{L}/u.test(letter.text);
}

function marked(letter: Glyph, marks: string): Glyph {
  return { ...letter, text: (DOTLESS[letter.text] ?? letter.text) + marks };
}
