import type { Note } from './annotations';
import type { Line } from './lines';
import type { Glyph } from './runs';

// Each insertion looks through the lines, so a page of nothing but fields must not take for ever.
const MOST_PLACED = 1000;

/** Puts each field's value in the line that runs through its box, and all other notes last. */
export function withNotes(lines: readonly Line[], notes: readonly Note[]): Line[] {
  const all = [...lines];
  for (const [count, { text, box, isValue }] of notes.entries()) {
    const isBeside = ({ angle, baseline, size }: Line): boolean =>
      angle === 0 && baseline + size / 4 > box.bottom && baseline + size / 4 < box.top;
    const at = isValue && count < MOST_PLACED ? lines.findIndex(isBeside) : -1;
    const line = all[at];
    if (line === undefined) {
      all.push(typedLine(text));
      continue;
    }
    const place = line.glyphs.findLastIndex(({ start }) => start < box.left) + 1;
    const before = line.glyphs.slice(0, place);
    const after = line.glyphs.slice(place);
    const spaceBeside = (glyph?: Glyph): Glyph[] =>
      glyph?.text === ' ' ? [] : [typed(' ', box.left)];
    const value = [...spaceBeside(before.at(-1)), typed(text, box.left), ...spaceBeside(after[0])];
    all[at] = { ...line, glyphs: [...before, ...value, ...after] };
  }
  return all;
}

/** Puts text before the first upright line that lies below the height `y`. */
export function withTextAt(lines: readonly Line[], text: string, y: number): Line[] {
  const at = lines.findIndex(({ angle, baseline }) => angle === 0 && baseline < y);
  return lines.toSpliced(at < 0 ? lines.length : at, 0, typedLine(text));
}

function typedLine(text: string): Line {
  return { angle: NaN, baseline: 0, size: 0, glyphs: [typed(text, 0)] };
}

function typed(text: string, start: number): Glyph {
  return { text, start, end: start, size: 0, seemsSpaced: false, isTyped: true };
}
