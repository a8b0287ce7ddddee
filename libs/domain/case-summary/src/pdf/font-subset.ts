// PDFKit embeds only what it has shaped itself, and gives a glyph one meaning. Here a glyph gets a
// code for each text that it stands for.
import { createHash } from 'node:crypto';
import type { Glyph, Typeface } from './typeface';

interface Entry {
  glyphId: number;
  text: string;
  /** In thousandths of an em. */
  width: number;
}

// The most that one section of a character map may hold.
const SECTION_LENGTH = 100;

/** The glyphs that a PDF draws from one font, as a composite font (ISO 32000-1, section 9.7). */
export class FontSubset {
  readonly reference: PDFKit.PDFKitReference;
  private readonly codes = new Map<string, string>();
  // Code 0 is reserved for the missing glyph.
  private readonly entries: Entry[] = [{ glyphId: 0, text: '\uFFFD', width: 0 }];

  constructor(
    private readonly pdf: PDFKit.PDFDocument,
    private readonly typeface: Typeface,
  ) {
    this.reference = pdf.ref({});
  }

  /** Four hexadecimal digits that draw a glyph, and read as `text`. */
  code({ id, width }: Glyph, text: string): string {
    const key = `${id} ${width} ${text}`;
    let code = this.codes.get(key);
    if (code === undefined) {
      code = hex(this.entries.length);
      this.codes.set(key, code);
      this.entries.push({ glyphId: id, text, width: width * 1000 });
    }
    return code;
  }

  embed(): void {
    const font = this.typeface.read();
    const subset = font.createSubset();
    const glyphs = this.entries.map(({ glyphId }) => hex(subset.includeGlyph(glyphId)));
    const program = subset.encode();
    const name = `${subsetTag(program)}+${this.typeface.name}`;
    const scale = 1000 / font.unitsPerEm;
    const { minX, minY, maxX, maxY } = font.bbox;

    const descriptor = this.add({
      Type: 'FontDescriptor',
      FontName: name,
      Flags: 4,
      FontBBox: [minX, minY, maxX, maxY].map((length) => length * scale),
      ItalicAngle: 0,
      Ascent: font.ascent * scale,
      Descent: font.descent * scale,
      CapHeight: (font.capHeight || font.ascent) * scale,
      StemV: 0,
      FontFile2: this.add({ Length1: program.length }, program),
    });
    const descendant = this.add({
      Type: 'Font',
      Subtype: 'CIDFontType2',
      BaseFont: name,
      // PDFKit writes a primitive string as a name.
      CIDSystemInfo: {
        Registry: new String('Adobe'),
        Ordering: new String('Identity'),
        Supplement: 0,
      },
      FontDescriptor: descriptor,
      W: [0, this.entries.map(({ width }) => width)],
      CIDToGIDMap: this.add({}, Buffer.from(glyphs.join(''), 'hex')),
    });
    Object.assign(this.reference.data, {
      Type: 'Font',
      Subtype: 'Type0',
      BaseFont: name,
      Encoding: 'Identity-H',
      DescendantFonts: [descendant],
      ToUnicode: this.add({}, Buffer.from(unicodeMap(this.entries))),
    });
    this.reference.end(undefined);
  }

  private add(dictionary: object, stream?: Uint8Array): PDFKit.PDFKitReference {
    const reference = this.pdf.ref(dictionary);
    reference.end(stream);
    return reference;
  }
}

export function utf16Hex(text: string): string {
  return Buffer.from(text, 'utf16le').swap16().toString('hex');
}

function hex(code: number): string {
  return code.toString(16).padStart(4, '0');
}

/** Six capitals, which tell this subset from others of the same font when PDFs are merged. */
function subsetTag(program: Uint8Array): string {
  const digest = createHash('sha256').update(program).digest();
  return String.fromCharCode(...digest.subarray(0, 6).map((byte) => 65 + (byte % 26)));
}

function unicodeMap(entries: Entry[]): string {
  const pairs = entries.map(({ text }, code) => `<${hex(code)}> <${utf16Hex(text)}>`);
  const sections: string[] = [];
  for (let start = 0; start < pairs.length; start += SECTION_LENGTH) {
    const section = pairs.slice(start, start + SECTION_LENGTH);
    sections.push(`${section.length} beginbfchar`, ...section, 'endbfchar');
  }
  return [
    '/CIDInit /ProcSet findresource begin 12 dict begin begincmap',
    '/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def',
    '/CMapName /Adobe-Identity-UCS def /CMapType 2 def',
    '1 begincodespacerange <0000> <ffff> endcodespacerange',
    ...sections,
    'endcmap CMapName currentdict /CMap defineresource pop end end',
  ].join('\n');
}
