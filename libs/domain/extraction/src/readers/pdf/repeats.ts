import { middleOf, textOf, type Run } from './runs';

// In ems. Below the width of an "l", so that two of them stay two.
const NEAR = 0.15;
const CELL_POINTS = 8;

/** Leaves out text that is drawn again for a bold look or a shadow, or repeated by an OCR layer. */
export function withoutRepeats(runs: readonly Run[]): Run[] {
  const visible = runs.filter(({ isInvisible }) => !isInvisible);
  const isCovered = visible.length < runs.length ? coveredBy(visible) : () => false;
  const isRedrawn = redrawn();
  return runs.filter((run) => !(run.isInvisible && isCovered(run)) && !isRedrawn(run));
}

function redrawn(): (run: Run) => boolean {
  const seen = new Map<string, Run>();
  return (run) => {
    const near = NEAR * run.size;
    const column = run.start / (2 * near);
    const row = run.baseline / (2 * near);
    const text = textOf(run);
    // What is within half a cell lies in one of the four cells around the nearest corner.
    for (const x of [Math.round(column) - 1, Math.round(column)]) {
      for (const y of [Math.round(row) - 1, Math.round(row)]) {
        const twin = seen.get(`${x} ${y} ${text}`);
        if (
          twin?.angle === run.angle &&
          Math.abs(twin.start - run.start) < Math.min(near, (run.end - run.start) / 2) &&
          Math.abs(twin.baseline - run.baseline) < near
        ) {
          return true;
        }
      }
    }
    seen.set(`${Math.floor(column)} ${Math.floor(row)} ${text}`, run);
    return false;
  };
}

function coveredBy(visible: readonly Run[]): (run: Run) => boolean {
  const cellsOf = (run: Run): string[] =>
    run.glyphs.map((glyph) =>
      middleOf(run, glyph)
        .map((length) => Math.round(length / CELL_POINTS))
        .join(),
    );
  const taken = new Set(visible.flatMap(cellsOf));
  return (run) => cellsOf(run).filter((cell) => taken.has(cell)).length > run.glyphs.length / 2;
}
