import type { Glyph } from './runs';

// All in ems.
const WORD_GAP = 0.1;
// An italic's overhang hides part of a gap, so PDFium's guess counts for a narrower one.
const GUESSED_GAP = 0.04;
// Kerning varies the gaps of spaced letters, and their words stand well apart.
const SPACED_WORD_GAP = 0.16;
const WIDEST_SPACING = 0.8;
const COLUMN_GAP = 1.5;
const OVERLAP = -0.5;

const LETTER = /^\p{L}/u;
const LETTER_OR_DIGIT = /^[\p{L}\p{N}]/u;

interface Pair {
  left: Glyph;
  right: Glyph;
  gap: number;
  /** Whether a space is drawn between them. */
  hasSpace: boolean;
  isBreak: boolean;
}

/** A PDF need not draw its spaces. This puts one at each gap that is wider than those within words. */
export function withSpaces(glyphs: readonly Glyph[]): Glyph[] {
  const pairs = pairsOf(glyphs);
  for (const stretch of stretches(pairs, isInOneStyle)) {
    const spacing = letterSpacing(stretch);
    for (const pair of stretch) pair.isBreak = isBreak(pair, spacing);
    if (spacing === 0) joinSpacedWords(stretch);
  }

  const first = glyphs.find(({ text }) => text !== ' ');
  const spaced = first ? [first] : [];
  for (const { left, right, isBreak } of pairs) {
    if (isBreak) spaced.push({ ...left, text: ' ', start: left.end, end: right.start });
    spaced.push(right);
  }
  return spaced;
}

function pairsOf(glyphs: readonly Glyph[]): Pair[] {
  const pairs: Pair[] = [];
  let left: Glyph | undefined;
  let hasSpace = false;
  for (const right of glyphs) {
    if (right.text === ' ') {
      hasSpace = true;
      continue;
    }
    if (left) {
      const gap = (right.start - left.end) / Math.max(left.size, right.size);
      const pair = { left, right, gap, hasSpace, isBreak: false };
      pair.isBreak = isBreak(pair, 0);
      pairs.push(pair);
    }
    left = right;
    hasSpace = false;
  }
  return pairs;
}

function isBreak({ left, right, gap, hasSpace }: Pair, spacing: number): boolean {
  if (hasSpace) return true;
  if (spacing > 0) return gap > spacing + SPACED_WORD_GAP;
  if (gap < OVERLAP) return LETTER_OR_DIGIT.test(left.text) && LETTER_OR_DIGIT.test(right.text);
  // A syllable that is drawn in parts is known by the width of its first part alone.
  if (left.text.length > 1 && /\p{M}/u.test(left.text) && !right.seemsSpaced) return gap > 1;
  return gap > (right.seemsSpaced ? GUESSED_GAP : WORD_GAP);
}

function isInOneStyle({ left, right, gap }: Pair): boolean {
  return gap < COLUMN_GAP && Math.abs(left.size - right.size) < left.size / 20;
}

/** The usual gap within words, or 0 if their letters are not spaced. */
function letterSpacing(pairs: readonly Pair[]): number {
  if (pairs.filter(({ gap }) => gap > GUESSED_GAP).length < pairs.length / 2) return 0;
  const within = pairs.filter((pair) => !pair.hasSpace && areBoth(LETTER_OR_DIGIT, pair));
  const gaps = within.map(({ gap }) => gap).sort((a, b) => a - b);
  const usual = gaps[Math.floor((gaps.length - 1) / 2)] ?? 0;
  // A row of lone digits is more often a table than a number, unless one operator spaced them.
  const isWords =
    within.filter((pair) => areBoth(LETTER, pair)).length >= 2 ||
    within.filter(({ right }) => !right.seemsSpaced).length >= 3;
  // Lone letters may outnumber those of a plain word beside them, as in a formula.
  const hasPlainWord = usual > 0.25 && (gaps[1] ?? usual) < GUESSED_GAP;
  return isWords && !hasPlainWord && usual > GUESSED_GAP && usual < WIDEST_SPACING ? usual : 0;
}

/** Finds spaced words among plain ones. Unlike words of one letter, they have wider gaps around them. */
function joinSpacedWords(pairs: readonly Pair[]): void {
  for (const breaks of stretches(pairs, (pair) => pair.isBreak)) {
    if (breaks.length < 4) continue;
    const spacing = letterSpacing(breaks);
    const ends = [breaks[0], breaks.at(-1)].filter(
      (pair) => pair !== pairs[0] && pair !== pairs.at(-1),
    );
    if (spacing === 0 || !ends.every((pair) => pair && isBreak(pair, spacing))) continue;
    for (const pair of breaks) pair.isBreak = isBreak(pair, spacing);
  }
}

function stretches(pairs: readonly Pair[], belongs: (pair: Pair) => boolean): Pair[][] {
  const found: Pair[][] = [];
  let open: Pair[] | undefined;
  for (const pair of pairs) {
    if (!belongs(pair)) open = undefined;
    else if (open) open.push(pair);
    else found.push((open = [pair]));
  }
  return found;
}

function areBoth(kind: RegExp, { left, right }: Pair): boolean {
  return kind.test(left.text) && kind.test(right.text);
}
