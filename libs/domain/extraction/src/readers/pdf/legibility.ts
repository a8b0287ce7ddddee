import type { Handle } from './pdfium';
import { UNKNOWN, type Run } from './runs';

// Roughly how many in a thousand letters each of a to z is, over the languages of Europe. The rare
// ones are raised, so that no language that is fond of one looks wrong.
const PER_THOUSAND = [
  90, 15, 33, 40, 120, 14, 18, 25, 80, 8, 18, 48, 30, 72, 70, 24, 3, 64, 64, 70, 38, 16, 13, 4, 14,
  12,
];
// The logarithm of how much likelier each is in a language than in a jumble.
const LETTER_ODDS = PER_THOUSAND.map((count) => Math.log((26 * count) / 1000));
const ODDS = { accent: -0.6, otherScript: 0.3, symbol: -1, unknown: -1.5 };
const SYMBOL = /[!"#$%&*+<=>?@[\\\]^`{|}~\u00a1-\u00bf×÷]/;
const ABBREVIATION = /^\W?[A-Z]{2,4}\W{0,2}$/;
// Enough that a few odd names do not cost a page its OCR.
const DOUBT = -6;
const FEWEST_SHAPES = 5;
// A word with a glyph that has no map. It is nearly always a ligature, such as Calibri's "ti".
const WORD_WITH_HOLE = /\p{Ll}{2}\ufffd\p{Ll}|\ufffd\p{Ll}{2}|\p{Ll}{3}\ufffd/u;
const LONGEST_WORD = 40;

/** The fonts whose text has holes or looks like no language: their map to Unicode may be at fault. */
export function doubtfulFonts(runs: readonly Run[]): Set<Handle> {
  const texts = new Map<Handle, string>();
  let last: Run | undefined;
  for (const run of runs) {
    const goesOn = last?.font === run.font && Math.abs(run.start - last.end) < run.size / 10;
    texts.set(run.font, (texts.get(run.font) ?? '') + (goesOn ? '' : ' ') + believable(run));
    last = run;
  }
  const isDoubtful = (all: string): boolean => {
    if (WORD_WITH_HOLE.test(all)) return true;
    // An odd word is no odder for being repeated.
    const text = [...new Set(all.split(' '))].join(' ');
    // Bullets and tick boxes have no letters either, but they stand alone or repeat.
    const shapes = text.includes(UNKNOWN.repeat(FEWEST_SHAPES))
      ? FEWEST_SHAPES
      : new Set(text).size - 1;
    return shapes >= FEWEST_SHAPES && oddsOfLanguage(text) < Math.min(DOUBT, -text.length / 20);
  };
  return new Set([...texts].filter(([, text]) => isDoubtful(text)).map(([font]) => font));
}

/** Whether OCR's reading of some glyphs should stand in for the text that the file gives them. */
export function isBetterReading(reading: string, layer: string): boolean {
  const triples = triplesOf(reading);
  const known = new Set(triplesOf(layer));
  // OCR errs, so where it mostly agrees, the layer is right: a list of codes, say.
  if (triples.filter((triple) => known.has(triple)).length >= triples.length / 2) return false;
  // A script that OCR does not know gives little, or no language either.
  const isWhole = reading.length > layer.replaceAll(' ', '').length / 2;
  return isWhole && (oddsOfLanguage(reading) >= 0 || layer.includes(UNKNOWN.repeat(FEWEST_SHAPES)));
}

/** Fills each word's unknown glyph from the word in OCR's reading that has the same letters around it. */
export function mended(layer: string, reading: string): string {
  const seen = [...new Set(reading.match(/\p{L}+/gu))];
  return layer.replace(/[\p{L}\ufffd]+/gu, (word) => {
    const parts = word.split(UNKNOWN);
    if (word.length > LONGEST_WORD || parts.length > 4 || !WORD_WITH_HOLE.test(word)) return word;
    const pattern = new RegExp(`^${parts.join('\\p{L}{1,3}')}$`, 'u');
    return seen.find((each) => pattern.test(each)) ?? word;
  });
}

/** The lines of a reading that do not just repeat the layer. */
export function linesNotIn(layer: string, reading: string): string {
  const known = new Set(wordsOf(layer));
  const isNew = (line: string): boolean => {
    const words = wordsOf(line);
    return words.filter((word) => known.has(word)).length < words.length * 0.8;
  };
  return reading.split('\n').filter(isNew).join('\n');
}

function oddsOfLanguage(text: string): number {
  let total = 0;
  for (const word of text.split(/\s/)) {
    // References, amounts and abbreviations are in no language.
    const isCode = (/\d/.test(word) && !SYMBOL.test(word.slice(1, -1))) || ABBREVIATION.test(word);
    let before = '';
    for (const character of word) {
      if (character === UNKNOWN) total += ODDS.unknown;
      else if (!isCode && word.length > 2 && character !== before) total += oddsOf(character);
      before = character;
    }
  }
  return total;
}

function oddsOf(character: string): number {
  const plain = letterOdds(character);
  if (plain !== undefined) return plain;
  if (SYMBOL.test(character)) return ODDS.symbol;
  if (character < '\x80') return 0;
  if (/\p{sc=Latin}/u.test(character)) {
    return Math.min(0, letterOdds(character.normalize('NFD')) ?? 0) + ODDS.accent;
  }
  return /\p{L}/u.test(character) ? ODDS.otherScript : 0;
}

function letterOdds(character: string): number | undefined {
  const index = (character.charCodeAt(0) | 0x20) - 0x61;
  return index >= 0 && index < LETTER_ODDS.length ? LETTER_ODDS[index] : undefined;
}

/** An ideograph is square, so a narrow glyph that claims to be one is not. */
function believable(run: Run): string {
  const text = run.glyphs.reduce(
    (all, { text, seemsSpaced }, at) => all + (seemsSpaced && at > 0 ? ' ' : '') + text,
    '',
  );
  if (!/\p{sc=Han}/u.test(text) || run.isInvisible) return text;
  const narrow = run.glyphs.filter(
    ({ text, start, end }) => /\p{sc=Han}/u.test(text) && end - start < 0.6 * run.size,
  );
  return narrow.length > run.glyphs.length / 2 ? UNKNOWN.repeat(text.length) : text;
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Each three characters in a row, without the case, accents and spaces that OCR is least sure of. */
function triplesOf(text: string): string[] {
  const letters = wordsOf(text.normalize('NFD').replace(/\p{M}/gu, '')).join('');
  return Array.from({ length: letters.length - 2 }, (_, at) => letters.slice(at, at + 3));
}
