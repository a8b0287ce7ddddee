// A font shapes text in one script and one direction. So text is cut here into pieces that one font
// draws rightly, and what none can draw becomes marks.
import bidiFactory from 'bidi-js';
import type { Face } from './font-files';
import type { Fonts } from './fonts';
import { GRAPHEMES, segments } from './segments';
import type { Typeface } from './typeface';

export interface Piece {
  /** As it was typed. */
  text: string;
  /** What is drawn: brackets face the other way in right-to-left text, and break hints are left out. */
  shown: string;
  /** With none, the piece is a mark: one character that is shown by its code point. */
  font: Typeface | undefined;
  /** Its embedding level in the Unicode bidirectional algorithm: odd is right to left. */
  level: number;
}

const bidi = bidiFactory();

const UNSEEN = /[\u00AD\u200E\u200F\u061C\uFEFF]/gu;
const BREAK_HINTS = /[\u200B\u2060]/gu;
// Unicode starts a grapheme at some of Myanmar's vowel signs, but they cannot stand alone.
const CONTINUES_CLUSTER = /^[\p{M}\u200B\u2060\u180E]/u;
// Joiners, Mongolian's vowel separator and the tags of a flag only steer the shaping.
const CONTROL = /(?![\p{Join_Control}\u180E]|(?<=^🏴.*)[\u{E0020}-\u{E007F}])\p{C}/u;
// More marks than any spelling has. They would climb over the page.
const TOWER = /\p{sc=Inherited}{4}|(\p{M})\1{3}|\p{M}{9}|.{33}/u;

/** A piece for each letter or syllable of a paragraph, with its combining marks, in reading order. */
export function clusters(paragraph: string, fonts: Fonts, face: Face): Piece[] {
  const text = paragraph.normalize('NFC').replace(UNSEEN, '').replaceAll('\t', ' ');
  const { levels } = bidi.getEmbeddingLevels(forBidi(text), 'auto');
  const choose = fonts.chooser(text, face);
  const fontFor = (shown: string): Typeface | undefined =>
    TOWER.test(shown) || CONTROL.test(shown) ? undefined : choose(shown);

  let index = 0;
  return graphemes(text).flatMap((cluster): Piece[] => {
    const level = levels[index] ?? 0;
    index += cluster.length;
    const mirrored = level % 2 === 1 ? bidi.getMirroredCharacter(cluster) : null;
    const shown = mirrored ?? cluster.replace(BREAK_HINTS, '');
    const font = fontFor(shown);
    if (font !== undefined) return [{ text: cluster, shown, font, level }];
    return Array.from(cluster, (each) => ({
      text: each,
      shown: each,
      font: /[\p{M}\p{C}]/u.test(each) ? undefined : fontFor(each),
      level,
    }));
  });
}

function forBidi(text: string): string {
  return (
    text
      // An override could disguise a name's ending. It is shown as a mark, and has no effect.
      .replace(/\p{Bidi_Control}/gu, '?')
      // bidi-js reads UTF-16 units, so a pair of them gets two stand-ins of its direction.
      .replace(/[\u{1E900}-\u{1E94B}]/gu, 'אא')
      .replace(/(?![\p{L}\p{N}])[\u{10000}-\u{10FFFF}]/gu, '??')
  );
}

function graphemes(text: string): string[] {
  const found: string[] = [];
  for (const part of segments(text, GRAPHEMES)) {
    found.push(CONTINUES_CLUSTER.test(part) ? (found.pop() ?? '') + part : part);
  }
  return found;
}

/** Joins the neighbours that are shaped together. */
export function joined(pieces: readonly Piece[]): Piece[] {
  const runs: Piece[] = [];
  for (const piece of pieces) {
    const last = runs.at(-1);
    if (piece.font !== undefined && last?.font === piece.font && last.level === piece.level) {
      last.text += piece.text;
      last.shown += piece.shown;
    } else runs.push({ ...piece });
  }
  return runs;
}

/** Rule L2 of the bidirectional algorithm, for one line. */
export function leftToRight(line: readonly Piece[], level = 0): Piece[] {
  const groups: Piece[][] = [];
  let deeper: Piece[] = [];
  const closeDeeper = (): void => {
    if (deeper.length > 0) groups.push(leftToRight(deeper, level + 1));
    deeper = [];
  };
  for (const piece of line) {
    if (piece.level > level) deeper.push(piece);
    else {
      closeDeeper();
      groups.push([piece]);
    }
  }
  closeDeeper();
  return (level % 2 === 1 ? groups.reverse() : groups).flat();
}
