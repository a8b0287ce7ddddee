import bidiFactory from 'bidi-js';
import type { Glyph } from './runs';

export const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

// PDFium reverses the letters of a ligature, except those that it spells out itself.
const IN_ORDER = /^(ل[اآأإ]\p{M}*|الله|\P{M}\p{M}*)$/u;
const OPENING: Record<string, string> = { ')': '(', ']': '[', '}': '{' };
const CLOSING: Record<string, string> = { '(': ')', '[': ']', '{': '}' };

let bidi: ReturnType<typeof bidiFactory> | undefined;

/** From left to right on the page, into the order in which they are read and typed. */
export function inReadingOrder(glyphs: readonly Glyph[]): readonly Glyph[] {
  if (!glyphs.some(({ text }) => RIGHT_TO_LEFT.test(text))) return glyphs;

  // Unicode's reordering is its own inverse, for all but deeply nested text.
  bidi ??= bidiFactory();
  const standIns = glyphs.map(({ text }) => /\P{M}/u.exec(text)?.[0][0] ?? text[0]).join('');
  const ordered = bidi
    .getReorderedIndices(standIns, bidi.getEmbeddingLevels(standIns, directionOf(glyphs)))
    .flatMap((at) => glyphs[at] ?? []);
  return ordered.map((glyph, at) => ({
    ...glyph,
    text: spelled(glyph, ordered[at - 1]?.text ?? ' ', ordered[at + 1]?.text ?? ' '),
  }));
}

/** A line starts in its own direction. Where its ends differ, most of its letters tell. */
function directionOf(glyphs: readonly Glyph[]): 'ltr' | 'rtl' {
  const leftward = glyphs
    .filter(({ text }) => /\p{L}/u.test(text))
    .map(({ text }) => RIGHT_TO_LEFT.test(text));
  const isMostly = leftward.filter(Boolean).length >= leftward.length / 2;
  return (leftward[0] === leftward.at(-1) ? leftward[0] : isMostly) ? 'rtl' : 'ltr';
}

function spelled({ text, isTyped }: Glyph, before: string, after: string): string {
  if (isTyped) return text;
  if (RIGHT_TO_LEFT.test(text))
    return IN_ORDER.test(text) ? text : Array.from(text).reverse().join('');
  // Some files name a mirrored bracket by its shape, and some by its meaning. Its place tells.
  if (before === ' ' && after !== ' ') return OPENING[text] ?? text;
  if (before !== ' ' && /^[ .,:;،]/.test(after)) return CLOSING[text] ?? text;
  return text;
}
