import { withAccents } from './accents';
import { RIGHT_TO_LEFT, inReadingOrder } from './direction';
import { textOf, type Glyph, type Run } from './runs';
import { withSpaces } from './spaces';

export interface Line extends Pick<Run, 'angle' | 'baseline' | 'size'> {
  /** In the order of their places, with the spaces between words. */
  glyphs: Glyph[];
}

// Ligatures, and Arabic's joined shapes.
const PRESENTATION_FORMS = /[\ufb00-\ufdff\ufe70-\ufefc]+/g;
// Kangxi radicals, to which fonts map the ideographs that share their shapes.
const RADICALS = /[\u2f00-\u2fd5]/g;
const LONE_IDEOGRAPH = /^[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}]$/u;
const BROKEN_WORD = /(?<![\p{L}\p{N}])[\p{L}\p{N}]{1,40}(?=[-\u2010\u00ad]$)/u;
// As in "Ein- und Ausgang", where the hyphen stands for a part that two words share.
const CONJUNCTION = /^(und|oder|bzw|sowie)$/;

/** Lines keep the order in which they are drawn, which is nearly always the order of reading. */
export function linesOf(runs: readonly Run[]): Line[] {
  const groups: { main: Run; runs: Run[] }[] = [];
  for (const run of runs) {
    const group = groups.at(-1);
    if (group && shareLine(group.main, run)) {
      group.runs.push(run);
      if (run.size >= group.main.size && !isMarked(run)) group.main = run;
    } else {
      groups.push({ main: run, runs: [run] });
    }
  }
  // PDFium turns such text round by rules of its own, which only the glyphs' places can undo.
  const isReordered = runs.some((run) => RIGHT_TO_LEFT.test(textOf(run)));
  return groups.map(({ main: { angle, baseline, size }, runs: members }) => {
    const glyphs = withSpaces(withAccents(inPlace(members, isReordered)));
    return { angle, baseline, size, glyphs };
  });
}

/** A line's glyphs from its start to its end. */
function inPlace(runs: Run[], isReordered: boolean): Glyph[] {
  const byRun: Glyph[] = [];
  let isNested = false;
  for (const run of runs.sort(byStart)) {
    isNested ||= run.start < (byRun.at(-1)?.start ?? -Infinity);
    for (const glyph of isReordered ? run.glyphs.toSorted(byStart) : run.glyphs) byRun.push(glyph);
  }
  if (!isNested) return byRun;

  // Letters that a font lacks are drawn later in another, over spaces that keep their places.
  const merged = byRun
    .toSorted(byStart)
    .filter(
      (glyph, at, all) =>
        glyph.text !== ' ' || ![all[at - 1], all[at + 1]].some((other) => fills(other, glyph)),
    );
  // But a cell that spills over the next must not be shuffled into it.
  const letters = merged.filter(({ text }) => /^(?!\p{Lm})[\p{L}\p{N}]\P{M}*$/u.test(text));
  return letters.some((glyph, at) => covers(letters[at - 1], glyph)) ? byRun : merged;
}

function fills(glyph: Glyph | undefined, space: Glyph): boolean {
  return (
    glyph !== undefined &&
    glyph.text !== ' ' &&
    Math.abs(glyph.start - space.start) < space.size / 20
  );
}

function covers(glyph: Glyph | undefined, next: Glyph): boolean {
  return glyph !== undefined && next.start < (glyph.start + glyph.end) / 2;
}

/** The lines' text, with each word whole that a line's end had broken. */
export function joinLines(lines: readonly Line[]): string {
  const printed = lines
    .map((line) => ({ line, text: plain(textOf({ glyphs: inReadingOrder(line.glyphs) })) }))
    .filter(({ text }) => text !== '');
  let compounds: Set<string> | undefined;
  const isCompound = (word: string): boolean => {
    compounds ??= new Set(printed.flatMap(({ text }) => text.toLowerCase().split(/[^\p{L}-]+/u)));
    return compounds.has(word.toLowerCase());
  };

  const parts = printed.map(({ line, text }, at) => {
    const next = printed[at + 1];
    if (next === undefined) return text;
    // Vertical writing, where each glyph has a baseline of its own.
    if (LONE_IDEOGRAPH.test(text) && LONE_IDEOGRAPH.test(next.text)) return text;

    const head = /[-\u2010\u00ad]$/.test(text) ? BROKEN_WORD.exec(text.slice(-42))?.[0] : undefined;
    const tail = /^[\p{L}\p{N}]+/u.exec(next.text)?.[0];
    if (head === undefined || tail === undefined || CONJUNCTION.test(tail)) return `${text}\n`;
    const stem = text.slice(0, -1);
    const isBelow = follows(line, next.line);
    const goesOn =
      (/\p{L}$/u.test(head) && /^\p{Ll}/u.test(tail)) ||
      (isBelow && /^\p{Lu}{2,} \p{Lu}{2,}$/u.test(`${head} ${tail}`));
    if (goesOn && !isCompound(`${head}-${tail}`)) return stem;
    // "12.50-" is an amount, and the next row is no part of it.
    return goesOn || (isBelow && /\p{L}$/u.test(head)) ? `${stem}-` : `${text}\n`;
  });
  // Within a line, a soft hyphen that is drawn is a font's name for the plain one.
  return parts.join('').replaceAll('\u00ad', '-');
}

function shareLine(a: Run, b: Run): boolean {
  // A superscript is near enough. The lines beside a large initial are not.
  const size = Math.min(Math.max(a.size, b.size), 1.6 * Math.min(a.size, b.size));
  const reach = isMarked(a) || isMarked(b) ? 0.9 * size : size / 2;
  return Math.abs(a.angle - b.angle) < 0.01 && Math.abs(a.baseline - b.baseline) < reach;
}

/** A letter with its vowel marks may have the origin of one of them, well off the baseline. */
function isMarked({ glyphs }: Run): boolean {
  return glyphs.every(({ text }) => /\p{M}/u.test(text));
}

function follows(line: Line, next: Line): boolean {
  const drop = line.baseline - next.baseline;
  return line.angle === next.angle && drop > 0 && drop < 2.5 * line.size;
}

function plain(text: string): string {
  const spelled = (forms: string): string => forms.normalize('NFKC');
  return text.replace(PRESENTATION_FORMS, spelled).replace(RADICALS, spelled).trim();
}

const byStart = (a: { start: number }, b: { start: number }): number => a.start - b.start;
