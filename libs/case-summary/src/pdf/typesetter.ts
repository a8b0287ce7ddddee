import { loadFonts, type Face } from './fonts';
import { breakLines } from './line-breaks';
import { clusters, joined, leftToRight, type Piece } from './pieces';

export interface Style {
  face: Face;
  size: number;
  color: string;
}

export interface Line {
  pieces: Piece[];
  style: Style;
  height: number;
  width: number;
  indent: number;
}

const LINE_BREAK = /\r\n|[\n\v\f\r\u0085\u2028\u2029]/;
const LEADING = 1.4;
const MARK_COLOR = '#5b6472';

/** Breaks text into lines, and draws them. */
export class Typesetter {
  /** Whether any character so far had to be shown as a mark. */
  marked = false;

  constructor(private readonly pdf: PDFKit.PDFDocument) {
    for (const [face, { bytes }] of Object.entries(loadFonts())) pdf.registerFont(face, bytes);
  }

  wrap(text: string, style: Style, width: number): Line[] {
    return text.split(LINE_BREAK).flatMap((paragraph) => {
      const pieces = clusters(paragraph, loadFonts()[style.face].font);
      const lines = breakLines(pieces, width, (part) => this.measure(part, style));
      const flushRight = lines.length > 1 && pieces.every(({ level }) => level > 0);
      return lines.map((line) => {
        const used = this.measure(line, style);
        return {
          pieces: leftToRight(joined(line)),
          style,
          height: style.size * LEADING,
          width: used,
          indent: flushRight ? width - used : 0,
        };
      });
    });
  }

  draw({ pieces, style, indent }: Line, left: number, top: number): void {
    const baseline = top + style.size * 1.05;
    let x = left + indent;
    for (const piece of pieces) {
      if (piece.kind === 'mark') this.drawMark(piece.text, x, baseline, style.size);
      else this.write(piece.text, style, x, baseline);
      x += this.measure([piece], style);
    }
  }

  private measure(pieces: Piece[], { face, size }: Style): number {
    this.pdf.font(face).fontSize(size);
    return joined(pieces).reduce(
      (sum, { kind, text }) =>
        sum + (kind === 'mark' ? markWidth(text, size) : this.pdf.widthOfString(text)),
      0,
    );
  }

  private write(text: string, { face, size, color }: Style, x: number, baseline: number): void {
    this.pdf.font(face).fontSize(size).fillColor(color);
    this.pdf.text(text, x, baseline, { lineBreak: false, baseline: 'alphabetic' });
  }

  // A box with the code point in two rows. Copying or searching it finds the character itself.
  private drawMark(character: string, x: number, baseline: number, size: number): void {
    this.marked = true;
    const digits = codePoint(character);
    const style: Style = { face: 'mono', size: size * 0.55, color: MARK_COLOR };
    this.pdf
      .rect(
        x + size * 0.08,
        baseline - size * 0.9,
        markWidth(character, size) - size * 0.16,
        size * 1.15,
      )
      .lineWidth(size * 0.04)
      .stroke(MARK_COLOR);
    this.pdf.markContent('Span', { actual: character });
    this.write(digits.slice(0, digits.length / 2), style, x + size * 0.19, baseline - size * 0.38);
    this.write(digits.slice(digits.length / 2), style, x + size * 0.19, baseline + size * 0.13);
    this.pdf.endMarkedContent();
  }
}

function codePoint(character: string): string {
  const digits = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  return digits.padStart(digits.length > 4 ? 6 : 4, '0');
}

function markWidth(character: string, size: number): number {
  return size * (0.38 + codePoint(character).length * 0.166);
}
