import type { Bitmap } from '../reader';

/** Clockwise, in degrees. */
export const TURNS = [0, 180, 90, 270] as const;
export type Turn = (typeof TURNS)[number];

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
