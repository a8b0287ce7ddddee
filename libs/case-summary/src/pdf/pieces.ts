// PDFKit shapes a string in one script and one direction, and draws a blank for a missing glyph.
// So text is cut here into pieces that it draws rightly, and the rest become marks.
import bidiFactory from 'bidi-js';
import type { Font } from 'fontkit';

export interface Piece {
  text: string;
  /** A `mark` is one character that is shown by its code point. */
  kind: 'plain' | 'arabic' | 'hebrew' | 'single' | 'mark';
  /** Its embedding level in the Unicode bidirectional algorithm: odd is right to left. */
  level: number;
}

const bidi = bidiFactory();

const SCRIPTS =
  /[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Armenian}\p{sc=Georgian}\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Common}\p{sc=Inherited}]/u;
const RIGHT_TO_LEFT_SCRIPT = /[\p{sc=Arabic}\p{sc=Hebrew}]/u;
const ARABIC_LETTER = /^(?=\p{L})\p{scx=Arabic}/u;
const HEBREW_LETTER = /^(?=\p{L})\p{sc=Hebrew}/u;
const CLUSTER = /.[\p{M}\p{Join_Control}]*/gsu;
const JOINERS = /\p{Join_Control}/u;
const UNSEEN = /[\u00AD\u200E\u200F\u061C\uFEFF\p{Variation_Selector}]/gu;
// More would climb into the next line.
const MAX_CLUSTER_LENGTH = 4;

/** A piece for each character of a paragraph, with its combining marks, in reading order. */
export function clusters(paragraph: string, font: Font): Piece[] {
  const text = paragraph.normalize('NFC').replace(UNSEEN, '').replaceAll('\t', ' ');
  // An override could disguise a name's ending. It is shown as a mark, and has no effect.
  const { levels } = bidi.getEmbeddingLevels(text.replace(/\p{Bidi_Control}/gu, '?'), 'auto');
  return Array.from(text.matchAll(CLUSTER)).flatMap(({ 0: segment, index }): Piece[] => {
    const level = levels[index] ?? 0;
    const characters = Array.from(segment);
    if (
      characters.length <= MAX_CLUSTER_LENGTH &&
      characters.every((each) => canDraw(each, font))
    ) {
      const mirrored = level % 2 === 1 ? bidi.getMirroredCharacter(segment) : null;
      return [{ text: mirrored ?? segment, kind: kindOf(segment, level), level }];
    }
    return characters.map((each, at) =>
      at === 0 && canDraw(each, font) && !/\p{M}/u.test(each)
        ? { text: each, kind: kindOf(each, level), level }
        : { text: each, kind: 'mark', level },
    );
  });
}

function canDraw(character: string, font: Font): boolean {
  if (JOINERS.test(character)) return true;
  if (/\p{C}/u.test(character) || !SCRIPTS.test(character)) return false;
  return font.hasGlyphForCodePoint(character.codePointAt(0) ?? 0);
}

function kindOf(cluster: string, level: number): Piece['kind'] {
  if (level % 2 === 0) return RIGHT_TO_LEFT_SCRIPT.test(cluster) ? 'single' : 'plain';
  if (ARABIC_LETTER.test(cluster)) return 'arabic';
  return HEBREW_LETTER.test(cluster) ? 'hebrew' : 'single';
}

/** Joins the neighbours that are shaped together. */
export function joined(pieces: readonly Piece[]): Piece[] {
  const runs: Piece[] = [];
  for (const piece of pieces) {
    const last = runs.at(-1);
    const joins = piece.kind !== 'single' && piece.kind !== 'mark';
    if (joins && last?.kind === piece.kind && last.level === piece.level) last.text += piece.text;
    else runs.push({ ...piece });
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
