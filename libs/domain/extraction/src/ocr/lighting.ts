import type { Bitmap } from '../reader';
import type { Square } from './squares';

// About a word's worth.
const MANY_EDGES = 100;
// Wider than any letter's stroke, in pixels, so that each cell holds some paper.
const CELL = 48;
// Anything darker is not paper in shadow.
const DARKEST_PAPER = 40;

/** Whether some of the print lies in shadow, as it does in many photos of a page. */
export function isUnevenlyLit(squares: Square[]): boolean {
  const papers = squares.filter(({ edges }) => edges >= MANY_EDGES).map(({ paper }) => paper);
  return Math.min(...papers) < 0.75 * Math.max(0, ...papers);
}

/** Brightens each part until its paper is white. Tesseract would take a shadow for ink. */
export function evenlyLit({ width, height, data }: Bitmap): Bitmap {
  // The paper's shade at each corner of a grid: the lightest pixel that is nearest to it.
  const columns = Math.ceil(width / CELL) + 1;
  const papers = new Uint8Array(columns * (Math.ceil(height / CELL) + 1)).fill(DARKEST_PAPER);
  for (let y = 0; y < height; y += 2) {
    for (let x = 0; x < width; x += 2) {
      const corner = Math.round(y / CELL) * columns + Math.round(x / CELL);
      papers[corner] = Math.max(papers[corner] ?? 0, data[y * width + x] ?? 0);
    }
  }

  const between = (from = 0, to = 0, at: number): number =>
    from + ((to - from) * (at % CELL)) / CELL;
  const lit = new Uint8Array(data.length);
  for (let y = 0; y < height; y++) {
    const above = Math.floor(y / CELL) * columns;
    const row = papers
      .subarray(above, above + columns)
      .map((paper, column) => between(paper, papers[above + columns + column], y));
    for (let x = 0; x < width; x++) {
      const column = Math.floor(x / CELL);
      const paper = between(row[column], row[column + 1], x);
      lit[y * width + x] = Math.min(255, (255 * (data[y * width + x] ?? 0)) / paper);
    }
  }
  return { width, height, data: lit };
}
