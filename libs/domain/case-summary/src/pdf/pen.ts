import { FontSubset, utf16Hex } from './font-subset';
import type { Direction, Shaped, Typeface } from './typeface';

export interface Stroke {
  /** As it was typed, which is what copying and searching must find. */
  text: string;
  direction: Direction;
  font: Typeface;
  shaped: Shaped;
}

export interface Place {
  x: number;
  baseline: number;
  size: number;
}

// A zero-width space, which readers leave out of the text.
const NO_TEXT = '\u200B';
const RIGHT_TO_LEFT_MARK = '\u200F';

/** Writes shaped text into the page, so that it looks right and also reads back right. */
export class Pen {
  private readonly subsets = new Map<Typeface, FontSubset>();
  private readonly blankId: number;

  constructor(
    private readonly pdf: PDFKit.PDFDocument,
    private readonly base: Typeface,
  ) {
    this.blankId = base.font.glyphForCodePoint(0x20).id;
  }

  write(stroke: Stroke, place: Place): void {
    const operators = readsAsDrawn(stroke)
      ? this.glyphs(stroke, place, (text) => text)
      : this.glyphsWithText(stroke, place);
    this.pdf.addContent(['BT', ...operators, 'ET'].join('\n'));
  }

  embedFonts(): void {
    for (const subset of this.subsets.values()) subset.embed();
  }

  /**
   * Shaping has moved, merged or split the characters, so the glyphs get an ActualText. Some readers
   * ignore that: for them the glyphs mean nothing, and blank ones of the same width carry the text.
   * Readers turn right-to-left text around by themselves, so it goes a character at a time, as seen.
   */
  private glyphsWithText(stroke: Stroke, place: Place): string[] {
    const characters = Array.from(stroke.text);
    if (stroke.direction === 'rtl') {
      // A vowel sign has no direction, so at the left edge it would be parted from its word.
      if (/\p{M}$/u.test(stroke.text)) characters.push(RIGHT_TO_LEFT_MARK);
      characters.reverse();
    }
    const inSpan = stroke.direction === 'rtl' ? 1 : characters.length;
    const step = Math.max(stroke.shaped.width, 0.01) / characters.length;

    const subset = this.subsetOf(this.base);
    const blanks = (texts: string[], width: number): string =>
      `<${texts.map((text) => subset.code({ id: this.blankId, width }, text)).join('')}> Tj`;
    const start = [this.select(this.base, place.size), matrix(place, step)];
    return [
      // Readers place a span by where its first glyph starts and its last one ends.
      `/Span << /ActualText <feff${utf16Hex(characters.slice(0, inSpan).join(''))}> >> BDC`,
      ...start,
      blanks([NO_TEXT], 0),
      ...this.glyphs(stroke, place, () => NO_TEXT),
      ...start,
      blanks(characters.slice(0, inSpan), 1),
      'EMC',
      blanks(characters.slice(inSpan), 1),
    ];
  }

  private glyphs(
    { font, shaped }: Stroke,
    place: Place,
    meaning: (text: string) => string,
  ): string[] {
    const subset = this.subsetOf(font);
    const items: string[] = [];
    let pen = 0;
    let rise = 0;
    for (const { id, width, text, x, y } of shaped.glyphs) {
      if (y !== rise) items.push(`] TJ ${decimal(y * place.size)} Ts [`);
      if (Math.abs(pen - x) > 1e-6) items.push(decimal((pen - x) * 1000));
      items.push(`<${subset.code({ id, width }, meaning(text))}>`);
      pen = x + width;
      rise = y;
    }
    return [this.select(font, place.size), matrix(place), `[${items.join('')}] TJ 0 Ts`];
  }

  private select(font: Typeface, size: number): string {
    (this.pdf.page.fonts as Record<string, unknown>)[font.name] = this.subsetOf(font).reference;
    return `/${font.name} ${decimal(size)} Tf`;
  }

  private subsetOf(font: Typeface): FontSubset {
    const subset = this.subsets.get(font) ?? new FontSubset(this.pdf, font);
    this.subsets.set(font, subset);
    return subset;
  }
}

function readsAsDrawn({ text, direction, shaped: { glyphs } }: Stroke): boolean {
  return (
    direction === 'ltr' &&
    !/\p{M}/u.test(text) &&
    glyphs.every((each) => each.text !== '' && each.y === 0) &&
    glyphs.map((each) => each.text).join('') === text
  );
}

// PDFKit's pages run downwards, so text is turned back upright.
function matrix({ x, baseline }: Place, stretch = 1): string {
  return `${decimal(stretch)} 0 0 -1 ${decimal(x)} ${decimal(baseline)} Tm`;
}

function decimal(value: number): string {
  return String(Number(value.toFixed(5)));
}
