import { around, type Box } from './box';
import type { PdfPage } from './document';
import type { Handle } from './pdfium';

export const UNKNOWN = '\ufffd';

/** Lengths are in points, along the direction of writing. */
export interface Glyph {
  /** Several characters for a ligature. */
  text: string;
  start: number;
  end: number;
  /** The font's size as drawn. */
  size: number;
  /** PDFium's guess that a space comes before it. */
  seemsSpaced: boolean;
  /** A whole value or note, which is stored as it was typed and not as it is drawn. */
  isTyped?: true;
}

/** Glyphs that one operator drew on one baseline. */
export interface Run {
  object: Handle;
  font: Handle;
  isInvisible: boolean;
  /** The direction of writing, in radians. */
  angle: number;
  /** Across that direction, rising. */
  baseline: number;
  size: number;
  start: number;
  end: number;
  glyphs: Glyph[];
}

const INVISIBLE = 3;
// What PDFium puts for a hyphen that it takes to end a line.
const LAST_HYPHEN = 2;
// TeX's bitmap fonts have no map to Unicode, and keep their ligatures among the control codes.
const TEX_LIGATURES = new Map(
  ['ff', 'fi', 'fl', 'ffi', 'ffl'].flatMap((letters, at) => [
    [11 + at, letters],
    [27 + at, letters],
  ]),
);

/**
 * The page's glyphs, each where it is drawn. PDFium's own spaces and lines are left out: they part
 * spaced letters, join close cells, and jumble text that is upside down or in two directions.
 */
export function readRuns(page: PdfPage): Run[] {
  const { pdfium } = page;
  const { memory } = pdfium;
  const textPage = pdfium.FPDFText_LoadPage(page.handle);
  const runs: Run[] = [];
  // PDFium reorders right-to-left text, so the characters of one object may come apart.
  const latest = new Map<Handle, Run>();
  let seemsSpaced = false;

  for (let index = 0, count = pdfium.FPDFText_CountChars(textPage); index < count; index++) {
    const object = pdfium.FPDFText_GetTextObject(textPage, index);
    // In right-to-left text, a space that PDFium made up is known only by having no object.
    if (object === 0 || pdfium.FPDFText_IsGenerated(textPage, index) === 1) {
      seemsSpaced = true;
      continue;
    }
    let run = latest.get(object);
    const style = run ?? readStyle(page, textPage, index, object);
    const cos = Math.cos(style.angle);
    const sin = Math.sin(style.angle);

    pdfium.FPDFText_GetCharOrigin(textPage, index, memory.out, memory.out + 8);
    const start = memory.double(0) * cos + memory.double(1) * sin;
    const baseline = memory.double(1) * cos - memory.double(0) * sin;
    pdfium.FPDFText_GetLooseCharBox(textPage, index, memory.out);
    const end = Math.max(start, endOf(page, start, cos, sin));

    if (run === undefined || Math.abs(baseline - run.baseline) > run.size / 2) {
      const { font, isInvisible, angle, size } = style;
      run = { object, font, isInvisible, angle, baseline, size, start, end, glyphs: [] };
      latest.set(object, run);
      runs.push(run);
    }
    const text = readCharacter(page, textPage, index);
    const last = run.glyphs.at(-1);
    if (last?.start === start && canShareGlyph(last.text) && canShareGlyph(text)) {
      last.text += text;
      last.end = Math.max(last.end, end);
    } else {
      run.glyphs.push({ text, start, end, size: run.size, seemsSpaced });
    }
    run.start = Math.min(run.start, start);
    run.end = Math.max(run.end, end);
    seemsSpaced = false;
  }
  pdfium.FPDFText_ClosePage(textPage);
  return runs.map(withLikelySize);
}

export function textOf({ glyphs }: { glyphs: readonly Glyph[] }): string {
  return glyphs.reduce((text, glyph) => text + glyph.text, '');
}

/** A point on the page that the glyph covers. */
export function middleOf({ angle, baseline, size }: Run, glyph: Glyph): [x: number, y: number] {
  const along = (glyph.start + glyph.end) / 2;
  const across = baseline + size / 4;
  const cos = Math.cos(angle);
  const sin = Math.sin(angle);
  return [along * cos - across * sin, along * sin + across * cos];
}

/** The part of the page that holds the run, with a margin. */
export function surroundingsOf(run: Run): Box {
  const reach = 1.5 * run.size;
  return around(
    run.glyphs.map((glyph) => {
      const [x, y] = middleOf(run, glyph);
      return { left: x - reach, bottom: y - reach, right: x + reach, top: y + reach };
    }),
  );
}

/** The letters of a ligature have one origin. So may an accent and its letter, which are two glyphs. */
function canShareGlyph(text: string): boolean {
  return text !== ' ' && !/^[\p{Sk}ˆˇˉ~]$/u.test(text);
}

function readStyle(
  { pdfium }: PdfPage,
  textPage: Handle,
  index: number,
  object: Handle,
): Pick<Run, 'font' | 'isInvisible' | 'angle' | 'size'> {
  const { memory } = pdfium;
  const fontSize = pdfium.FPDFText_GetFontSize(textPage, index);
  pdfium.FPDFText_GetMatrix(textPage, index, memory.out);
  const a = memory.float(0);
  const b = memory.float(1);
  const c = memory.float(2);
  const d = memory.float(3);
  const sign = fontSize < 0 ? -1 : 1;
  return {
    font: pdfium.FPDFTextObj_GetFont(object),
    isInvisible: pdfium.FPDFTextObj_GetTextRenderMode(object) === INVISIBLE,
    // Adding 0 turns -0 into 0, or half a turn would have two names.
    angle: Math.atan2(sign * b + 0, sign * a),
    size: Math.abs((fontSize * (a * d - b * c)) / Math.hypot(a, b)) || 1,
  };
}

/** From the box in `memory.out`, which is upright even around a slanted glyph. */
function endOf({ pdfium: { memory } }: PdfPage, start: number, cos: number, sin: number): number {
  const left = memory.float(0);
  const top = memory.float(1);
  const right = memory.float(2);
  const bottom = memory.float(3);
  const middle = ((left + right) * cos + (top + bottom) * sin) / 2;
  if (Math.abs(cos * sin) > 0.02) return 2 * middle - start;
  return middle + (Math.abs((right - left) * cos) + Math.abs((top - bottom) * sin)) / 2;
}

function readCharacter({ pdfium }: PdfPage, textPage: Handle, index: number): string {
  const code = pdfium.FPDFText_GetUnicode(textPage, index);
  if (code >= 0x20 && code < 0x7f) return String.fromCharCode(code);
  if (code === LAST_HYPHEN && pdfium.FPDFText_IsHyphen(textPage, index) === 1) return '-';
  // With no map, PDFium gives the glyph's own code, which means something only within ASCII.
  if (pdfium.FPDFText_HasUnicodeMapError(textPage, index) === 1) {
    return TEX_LIGATURES.get(code) ?? UNKNOWN;
  }
  const character = code > 0x10ffff ? UNKNOWN : String.fromCodePoint(code);
  if (/\s/.test(character)) return ' ';
  return /[\p{Cc}\p{Co}\ufffe\uffff]/u.test(character) ? UNKNOWN : character;
}

/** A Type 3 font has a scale of its own, so its stated size may be far from what is drawn. */
function withLikelySize(run: Run): Run {
  const widest = run.glyphs.reduce(
    (most, { start, end, text }) => Math.max(most, (end - start) / text.length),
    0,
  );
  if (widest < 3 * run.size) return run;
  const size = 1.5 * widest;
  return { ...run, size, glyphs: run.glyphs.map((glyph) => ({ ...glyph, size })) };
}
