import { Typesetter, type Line, type Style } from './typesetter';

const INK = '#1b2230';
const MUTED = '#5b6472';
export const STYLES = {
  title: { face: 'bold', size: 17, color: INK },
  heading: { face: 'bold', size: 12, color: '#1f4e79' },
  column: { face: 'bold', size: 8, color: MUTED },
  body: { face: 'regular', size: 9, color: INK },
  label: { face: 'regular', size: 9, color: MUTED },
  detail: { face: 'regular', size: 8, color: MUTED },
  code: { face: 'mono', size: 7.5, color: MUTED },
  good: { face: 'bold', size: 9, color: '#1d6b3a' },
  bad: { face: 'bold', size: 9, color: '#a4262c' },
} satisfies Record<string, Style>;

/** Paragraphs, one under another. An empty one takes no room. */
export type Cell = [text: string | null, style: Style][];

export interface Table {
  title: string;
  note?: string;
  /** In points. They add up to `WIDTH`. */
  widths: number[];
  headings?: string[];
  rows: Cell[][];
}

// A4, in points.
const LEFT = 48;
const TOP = 48;
const BOTTOM = 776;
const FOOTER = 790;
export const WIDTH = 499;
const PADDING = 4;
const GAP = 10;
// A row up to this tall moves whole to the next page. A taller one breaks between its lines.
const WHOLE_ROW = 120;

/** Flows text and tables down the pages. */
export class Sheet {
  readonly type: Typesetter;
  private y = TOP;

  constructor(private readonly pdf: PDFKit.PDFDocument) {
    this.type = new Typesetter(pdf);
  }

  paragraph(text: string, style: Style, spaceAbove = 0): void {
    this.y += spaceAbove;
    for (const line of this.type.wrap(text, style, WIDTH)) {
      if (this.y + line.height > BOTTOM) this.newPage();
      this.type.draw(line, LEFT, this.y);
      this.y += line.height;
    }
  }

  table(table: Table): void {
    const rows = table.rows.map((row) => this.wrapRow(row, table.widths));
    // The title, its note and the headings stay with the first row.
    if (this.y + 80 + Math.min(heightOf(rows[0] ?? []), WHOLE_ROW) > BOTTOM) this.newPage();
    else this.y += 18;
    this.pdf.outline.addItem(table.title);
    this.paragraph(table.title, STYLES.heading);
    if (table.note) this.paragraph(table.note, STYLES.label);
    if (rows.length > 0) this.startRows(table);

    for (let row of rows) {
      if (this.y + Math.min(heightOf(row), WHOLE_ROW) > BOTTOM) this.continueOverleaf(table);
      while ((row = this.drawRow(row, table.widths)).some((cell) => cell.length > 0)) {
        this.continueOverleaf(table);
      }
      this.rule('#d9dde3');
    }
  }

  /** Comes after all else is drawn, when the number of pages is known. */
  footers(text: string): void {
    const { count } = this.pdf.bufferedPageRange();
    for (let page = 0; page < count; page += 1) {
      this.pdf.switchToPage(page);
      for (const [index, line] of this.type.wrap(text, STYLES.detail, WIDTH).entries()) {
        this.type.draw(line, LEFT, FOOTER + index * line.height);
      }
      for (const line of this.type.wrap(`Page ${page + 1} of ${count}`, STYLES.detail, WIDTH)) {
        this.type.draw(line, LEFT + WIDTH - line.width, FOOTER);
      }
    }
  }

  private continueOverleaf(table: Table): void {
    this.newPage();
    this.paragraph(`${table.title}, continued`, STYLES.heading);
    this.startRows(table);
  }

  private startRows({ headings, widths }: Table): void {
    if (headings === undefined) this.y += PADDING;
    else {
      const cells = headings.map((heading): Cell => [[heading, STYLES.column]]);
      this.drawRow(this.wrapRow(cells, widths), widths);
    }
    this.rule('#8a93a0');
  }

  private wrapRow(row: Cell[], widths: number[]): Line[][] {
    return row.map((cell, column) =>
      cell.flatMap(([text, style]) =>
        text ? this.type.wrap(text, style, (widths[column] ?? 0) - GAP) : [],
      ),
    );
  }

  /** Draws what fits on this page, and returns the rest. */
  private drawRow(row: Line[][], widths: number[]): Line[][] {
    const top = this.y + PADDING;
    let x = LEFT;
    return row.map((cell, column) => {
      let y = top;
      let drawn = 0;
      for (const line of cell) {
        if (y + line.height > BOTTOM) break;
        this.type.draw(line, x, y);
        y += line.height;
        drawn += 1;
      }
      x += widths[column] ?? 0;
      this.y = Math.max(this.y, y + PADDING);
      return cell.slice(drawn);
    });
  }

  private rule(color: string): void {
    this.pdf
      .moveTo(LEFT, this.y)
      .lineTo(LEFT + WIDTH, this.y)
      .lineWidth(0.5)
      .stroke(color);
  }

  private newPage(): void {
    this.pdf.addPage();
    this.y = TOP;
  }
}

function heightOf(row: Line[][]): number {
  const cells = row.map((cell) => cell.reduce((sum, line) => sum + line.height, 0));
  return Math.max(0, ...cells) + 2 * PADDING;
}
