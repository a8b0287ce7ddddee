import type { Face } from './font-files';
import { Fonts } from './fonts';
import { breakLines } from './line-breaks';
import { Pen, type Place, type Stroke } from './pen';
import { clusters, joined, leftToRight, type Piece } from './pieces';

export interface Style {
  face: Face;
  size: number;
  color: string;
}

export interface Line {
  pieces: Piece[];
  style: Style;
  /** From its top to its baseline. */
  ascent: number;
  height: number;
  width: number;
  indent: number;
}

const LINE_BREAK = /\r\n|[\n\v\f\r\u0085\u2028\u2029]/;
// In ems.
const ASCENT = 1.05;
const DESCENT = 0.35;
const MARK_COLOR = '#5b6472';

/** Breaks text into lines, and draws them. */
export class Typesetter {
  /** Whether any character so far had to be shown as a mark. */
  marked = false;
  private readonly fonts = new Fonts();
  private readonly pen: Pen;

  constructor(private readonly pdf: PDFKit.PDFDocument) {
    this.pen = new Pen(pdf, this.fonts.base('regular'));
  }

  wrap(text: string, style: Style, width: number): Line[] {
    const { face, size } = style;
    return text.split(LINE_BREAK).flatMap((paragraph) => {
      const all = clusters(paragraph, this.fonts, face);
      const lines = breakLines(all, width, (part) => measure(part, size));
      const flushRight = lines.length > 1 && all.every(({ level }) => level > 0);
      return lines.map((line) => {
        const used = measure(line, size);
        const pieces = leftToRight(joined(line));
        const { ascent, descent } = reach(pieces);
        return {
          pieces,
          style,
          ascent: ascent * size,
          height: (ascent + descent) * size,
          width: used,
          indent: flushRight ? width - used : 0,
        };
      });
    });
  }

  draw({ pieces, style, ascent, indent }: Line, left: number, top: number): void {
    let x = left + indent;
    for (const piece of pieces) {
      const place = { x, baseline: top + ascent, size: style.size };
      const stroke = strokeOf(piece);
      this.pdf.fillColor(stroke ? style.color : MARK_COLOR);
      if (stroke) this.pen.write(stroke, place);
      else this.drawMark(piece.text, place);
      x += measure([piece], style.size);
    }
  }

  /** Comes last, when every glyph is known. */
  embedFonts(): void {
    this.pen.embedFonts();
  }

  // A box with the code point in two rows. Copying or searching it finds the character itself.
  private drawMark(character: string, place: Place): void {
    this.marked = true;
    const { x, baseline, size } = place;
    const width = markWidth(character, size);
    this.pdf
      .rect(x + size * 0.08, baseline - size * 0.9, width - size * 0.16, size * 1.15)
      .lineWidth(size * 0.04)
      .stroke(MARK_COLOR);

    const font = this.fonts.base('mono');
    const digits = codePoint(character);
    const small = size * 0.55;
    const row = (text: string, y: number): Stroke['shaped']['glyphs'] =>
      font.shape(text, 'ltr').glyphs.map((each) => ({ ...each, x: each.x + 0.35, y }));
    const half = digits.length / 2;
    const glyphs = [...row(digits.slice(0, half), 0.69), ...row(digits.slice(half), -0.24)];
    const shaped = { glyphs, width: width / small };
    this.pen.write({ text: character, direction: 'ltr', font, shaped }, { ...place, size: small });
  }
}

function strokeOf({ text, shown, font, level }: Piece): Stroke | undefined {
  const direction = level % 2 === 1 ? 'rtl' : 'ltr';
  return font && { text, direction, font, shaped: font.shape(shown, direction) };
}

function measure(pieces: Piece[], size: number): number {
  return joined(pieces).reduce((sum, piece) => {
    const stroke = strokeOf(piece);
    return sum + (stroke ? stroke.shaped.width * size : markWidth(piece.text, size));
  }, 0);
}

/** In ems. A line grows for stacked letters, as in Tibetan, so that it touches no other. */
function reach(pieces: Piece[]): { ascent: number; descent: number } {
  let ascent = ASCENT;
  let descent = DESCENT;
  const stacked = pieces.filter(({ shown }) => /\p{Mn}/u.test(shown));
  for (const { font, shaped } of stacked.flatMap((piece) => strokeOf(piece) ?? [])) {
    for (const { id, y } of shaped.glyphs) {
      const { minY, maxY } = font.font.getGlyph(id).bbox;
      ascent = Math.max(ascent, y + maxY / font.font.unitsPerEm);
      descent = Math.max(descent, -y - minY / font.font.unitsPerEm);
    }
  }
  return { ascent, descent };
}

function codePoint(character: string): string {
  const digits = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  return digits.padStart(digits.length > 4 ? 6 : 4, '0');
}

function markWidth(character: string, size: number): number {
  return size * (0.38 + codePoint(character).length * 0.166);
}
