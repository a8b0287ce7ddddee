import type { Piece } from './pieces';

/** A line ends after a space. A word wider than a line breaks at punctuation, or where it must. */
export function breakLines(
  paragraph: Piece[],
  width: number,
  measure: (pieces: Piece[]) => number,
): Piece[][] {
  const splitWide = (parts: Piece[][], after: RegExp): Piece[][] =>
    parts.flatMap((part) => (measure(trimmed(part)) > width ? split(part, after) : [part]));
  const words = split(paragraph, / /);

  const lines: Piece[][] = [];
  let line: Piece[] = [];
  let used = 0;
  for (const part of splitWide(splitWide(words, /[-_/.,]/), /./su)) {
    const visible = trimmed(part);
    if (line.length > 0 && visible.length > 0 && used + measure(visible) > width) {
      lines.push(line);
      [line, used] = [[], 0];
    }
    line.push(...part);
    used += measure(part);
  }
  return [...lines, line].map(trimmed);
}

function split(pieces: Piece[], after: RegExp): Piece[][] {
  const parts: Piece[][] = [[]];
  for (const piece of pieces) {
    parts.at(-1)?.push(piece);
    if (after.test(piece.text)) parts.push([]);
  }
  return parts;
}

function trimmed(pieces: Piece[]): Piece[] {
  return pieces.slice(0, pieces.findLastIndex(({ text }) => text !== ' ') + 1);
}
