import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { PDFiumLibrary } from '@hyzyla/pdfium';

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
}

/** A PDF for tests and the benchmark. Each page has a text layer, a scan, both or neither. */
export function samplePdf(pages: readonly SamplePage[]): Buffer {
  const objects = ['<</Type/Catalog/Pages 2 0 R>>', ''];
  const add = (body: string): string => `${objects.push(body)} 0 R`;
  const stream = (entries: string, bytes: Buffer): string =>
    add(`<<${entries}/Length ${bytes.length}>>\nstream\n${bytes.toString('latin1')}\nendstream`);
  const image = ({ width, height, data }: Scan): string =>
    stream(
      `/Subtype/Image/Width ${width}/Height ${height}/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/FlateDecode`,
      deflateSync(data),
    );
  const font = add('<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>');

  const kids = pages.map(({ size: [width, height], lines = [], scan }) => {
    const picture = scan ? `q ${width} 0 0 ${height} 0 0 cm /Scan Do Q` : '';
    const text = lines.map((line) => `(${line})'`).join(' ');
    const content = `${picture} BT /Font 11 Tf 16 TL 20 ${height - 8} Td ${text} ET`;
    const resources = `/Font<</Font ${font}>>${scan ? `/XObject<</Scan ${image(scan)}>>` : ''}`;
    return add(
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 ${width} ${height}]/Resources<<${resources}>>` +
        `/Contents ${stream('', Buffer.from(content))}>>`,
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
  const library = await PDFiumLibrary.init({ wasmBinary });
  const document = await library.loadDocument(samplePdf([page]));
  return document.getPage(0).render({ scale: 300 / 72, colorSpace: 'Gray' });
}
