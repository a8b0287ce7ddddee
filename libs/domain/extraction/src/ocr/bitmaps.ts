import type { Bitmap } from '../reader';

/** Clockwise, in degrees. */
export const TURNS = [0, 180, 90, 270] as const;
export type Turn = (typeof TURNS)[number];

// A step in brightness, between pixels two apart, that paper's grain does not make.
const EDGE = 32;

/** The bitmap turned, and then narrowed to a share of its width. */
export function turned(bitmap: Bitmap, turn: Turn, share = 1): Bitmap {
  if (turn === 0 && share === 1) return bitmap;
  const { width: w, height: h, data: source } = bitmap;
  const { length, height, corner, right, down } = {
    0: { length: w, height: h, corner: 0, right: 1, down: w },
    90: { length: h, height: w, corner: (h - 1) * w, right: -w, down: 1 },
    180: { length: w, height: h, corner: h * w - 1, right: -1, down: -w },
    270: { length: h, height: w, corner: w - 1, right: w, down: -1 },
  }[turn];
  const width = Math.floor(length * share);
  // In 256ths of a pixel.
  const step = Math.floor(256 / share);
  const data = new Uint8Array(width * height);
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0, at = 0; x < width; x++, at += step) {
      const from = corner + y * down + (at >> 8) * right;
      const near = source[from] ?? 0;
      data[to++] = near + ((((source[from + right] ?? near) - near) * (at & 255)) >> 8);
    }
  }
  return { width, height, data };
}

/** The squares of a grid that have any edges in them, those with the most first. */
export function inkedSquares(bitmap: Bitmap, side: number): (() => Bitmap)[] {
  const squares: { left: number; top: number; edges: number }[] = [];
  for (let top = 0; top < bitmap.height; top += side) {
    for (let left = 0; left < bitmap.width; left += side) {
      squares.push({ left, top, edges: countEdges(bitmap, left, top, side) });
    }
  }
  return squares
    .filter(({ edges }) => edges > 0)
    .sort((a, b) => b.edges - a.edges)
    .map(
      ({ left, top }) =>
        () =>
          crop(bitmap, left, top, side),
    );
}

function countEdges(
  { width, height, data }: Bitmap,
  left: number,
  top: number,
  side: number,
): number {
  const [right, bottom] = [Math.min(left + side, width - 2), Math.min(top + side, height)];
  let edges = 0;
  for (let y = top; y < bottom; y += 3) {
    for (let at = y * width + left; at < y * width + right; at += 2) {
      if (Math.abs((data[at] ?? 0) - (data[at + 2] ?? 0)) > EDGE) edges++;
    }
  }
  return edges;
}

function crop(bitmap: Bitmap, left: number, top: number, side: number): Bitmap {
  const [width, height] = [
    Math.min(side, bitmap.width - left),
    Math.min(side, bitmap.height - top),
  ];
  const data = new Uint8Array(width * height);
  for (let y = 0; y < height; y++) {
    const start = (top + y) * bitmap.width + left;
    data.set(bitmap.data.subarray(start, start + width), y * width);
  }
  return { width, height, data };
}
