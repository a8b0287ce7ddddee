import type { Bitmap } from '../reader';

// A step in brightness, between pixels two apart, that paper's grain does not make.
const EDGE = 32;

export interface Square {
  left: number;
  top: number;
  side: number;
  edges: number;
  /** The lightest shade beside an edge. */
  paper: number;
}

/** The squares of a grid that have any edges in them, those with the most first. */
export function inkedSquares(bitmap: Bitmap, side: number): Square[] {
  const squares: Square[] = [];
  for (let top = 0; top < bitmap.height; top += side) {
    for (let left = 0; left < bitmap.width; left += side)
      squares.push(survey(bitmap, left, top, side));
  }
  return squares.filter(({ edges }) => edges > 0).sort((a, b) => b.edges - a.edges);
}

export function crop(bitmap: Bitmap, { left, top, side }: Square): Bitmap {
  const width = Math.min(side, bitmap.width - left);
  const height = Math.min(side, bitmap.height - top);
  const data = new Uint8Array(width * height);
  for (let y = 0; y < height; y++) {
    const start = (top + y) * bitmap.width + left;
    data.set(bitmap.data.subarray(start, start + width), y * width);
  }
  return { width, height, data };
}

function survey({ width, height, data }: Bitmap, left: number, top: number, side: number): Square {
  const right = Math.min(left + side, width - 2);
  const bottom = Math.min(top + side, height);
  let edges = 0;
  let paper = 0;
  for (let y = top; y < bottom; y += 3) {
    for (let at = y * width + left; at < y * width + right; at += 2) {
      const here = data[at] ?? 0;
      const next = data[at + 2] ?? 0;
      if (Math.abs(here - next) <= EDGE) continue;
      edges++;
      paper = Math.max(paper, here, next);
    }
  }
  return { left, top, side, edges, paper };
}
