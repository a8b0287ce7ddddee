import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { PdfDocument } from './readers/pdf/document';
import { drawToRead } from './readers/pdf/draw';
import { startPdfium } from './readers/pdf/pdfium';

/** One byte a pixel, at 300 dpi. */
export interface Scan {
  width: number;
  height: number;
  data: Uint8Array;
}

export interface SamplePage {
  /** In points. */
  size: readonly [width: number, height: number];
  /** ASCII, without brackets or backslashes. */
  lines?: readonly string[];
  /** Fills the page. */
  scan?: Scan;
  /** Where the scan lies instead, in points. */
  scanBox?: readonly [left: number, bottom: number, width: number, height: number];
  /** Operators to draw last. `/Font` is Helvetica. */
  content?: string;
  /** More entries for its fonts. */
  fonts?: string;
  /** More entries for its dictionary. */
  entries?: string;
}

interface SampleExtras {
  /** More entries for the catalog. */
  catalog?: string;
  /** More objects, numbered from 3. A pair is a stream's entries and its data. */
  objects?: readonly (string | readonly [entries: string, data: string])[];
}

/** A PDF for tests and the benchmark. Each page has a text layer, a scan, both or neither. */
export function samplePdf(pages: readonly SamplePage[], extras: SampleExtras = {}): Buffer {
  const objects = [`<</Type/Catalog/Pages 2 0 R${extras.catalog ?? ''}>>`, ''];
  const add = (body: string): string => `${objects.push(body)} 0 R`;
  const stream = (entries: string, bytes: Buffer): string =>
    add(`<<${entries}/Length ${bytes.length}>>\nstream\n${bytes.toString('latin1')}\nendstream`);
  const image = ({ width, height, data }: Scan): string =>
    stream(
      `/Subtype/Image/Width ${width}/Height ${height}/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/FlateDecode`,
      deflateSync(data),
    );
  for (const object of extras.objects ?? []) {
    if (typeof object === 'string') add(object);
    else stream(object[0], Buffer.from(object[1], 'latin1'));
  }
  const font = add('<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>');

  const kids = pages.map(({ size: [width, height], lines = [], scan, ...page }) => {
    const [left, bottom, across, up] = page.scanBox ?? [0, 0, width, height];
    const picture = scan ? `q ${across} 0 0 ${up} ${left} ${bottom} cm /Scan Do Q` : '';
    const text = lines.map((line) => `(${line})'`).join(' ');
    const content = `${picture} BT /Font 11 Tf 16 TL 20 ${height - 8} Td ${text} ET ${page.content ?? ''}`;
    const resources = `/Font<</Font ${font}${page.fonts ?? ''}>>${scan ? `/XObject<</Scan ${image(scan)}>>` : ''}`;
    return add(
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 ${width} ${height}]/Resources<<${resources}>>` +
        `/Contents ${stream('', Buffer.from(content, 'latin1'))}${page.entries ?? ''}>>`,
    );
  });
  objects[1] = `<</Type/Pages/Count ${kids.length}/Kids[${kids.join(' ')}]>>`;

  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, body] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${body}\nendobj\n`;
  }
  const trailer = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R>>\nstartxref\n${file.length}`;
  return Buffer.from(`${file}${table}${trailer}\n%%EOF\n`, 'latin1');
}

/** The page as a flawless scanner would see it. `folder` is the built sandbox program. */
export async function sampleScan(page: SamplePage, folder: string): Promise<Scan> {
  const wasmBinary = new Uint8Array(readFileSync(join(folder, 'pdfium.wasm'))).buffer;
  const document = new PdfDocument(await startPdfium(wasmBinary), samplePdf([page]));
  return document.withPage(0, (loaded) => drawToRead(loaded, Infinity));
}
