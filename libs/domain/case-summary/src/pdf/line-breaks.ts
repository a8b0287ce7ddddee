import { LineBreaker } from 'linebreak';
import type { Piece } from './pieces';
import { segments, WORDS } from './segments';

// These put no space between words, and Unicode's rules leave finding them to a dictionary.
const UNSPACED = /[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]+/gu;

/** A line ends where Unicode allows. A word wider than a line breaks at punctuation, or where it must. */
export function breakLines(
  paragraph: Piece[],
  width: number,
  measure: (pieces: Piece[]) => number,
): Piece[][] {
  const splitWide = (parts: Piece[][], after: RegExp): Piece[][] =>
    parts.flatMap((part) =>
      measure(trimmed(part)) > width ? split(part, ({ text }) => after.test(text)) : [part],
    );

  const lines: Piece[][] = [];
  let line: Piece[] = [];
  let used = 0;
  for (const part of splitWide(splitWide(words(paragraph), /[-_/.,]/), /./su)) {
    const visible = trimmed(part);
    if (line.length > 0 && visible.length > 0 && used + measure(visible) > width) {
      lines.push(line);
      line = [];
      used = 0;
    }
    line.push(...part);
    used += measure(part);
  }
  return [...lines, line].map(trimmed);
}

function words(paragraph: Piece[]): Piece[][] {
  const text = paragraph.map((piece) => piece.text).join('');
  const breaks = new Set(Array.from(new LineBreaker(text), ({ position }) => position));
  for (const { 0: phrase, index } of text.matchAll(UNSPACED)) {
    let position = index;
    for (const word of segments(phrase, WORDS)) {
      if (position > index && /^\p{L}/u.test(word)) breaks.add(position);
      position += word.length;
    }
  }

  let end = 0;
  return split(paragraph, (piece) => breaks.has((end += piece.text.length)));
}

function split(pieces: Piece[], endsPart: (piece: Piece) => boolean): Piece[][] {
  const parts: Piece[][] = [[]];
  for (const piece of pieces) {
    parts.at(-1)?.push(piece);
    if (endsPart(piece)) parts.push([]);
  }
  return parts;
}

function trimmed(pieces: Piece[]): Piece[] {
  return pieces.slice(0, pieces.findLastIndex(({ text }) => text !== ' ') + 1);
}
