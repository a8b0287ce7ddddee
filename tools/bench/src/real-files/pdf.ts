import { createRequire } from 'node:module';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { installationRoot } from '@mailroom/local-services';
import type PdfKit from 'pdfkit';
import type { Letter } from './letter';

/** By PDFKit, with compressed pages and an embedded subset of its font. */
export function writePdf({ title, paragraphs, png }: Letter): Promise<Buffer> {
  // From the checkout, which has PDFKit's data files. The peers share this bundle, and need none of it.
  const load = createRequire(join(installationRoot(), 'tools/bench/package.json'));
  const PdfDocument = load('pdfkit') as typeof PdfKit;
  const font = load.resolve('dejavu-fonts-ttf/ttf/DejaVuSans.ttf');

  const pdf = new PdfDocument({ size: 'A4', font, info: { Title: title } });
  pdf.fontSize(16).text(title).moveDown().image(png).fontSize(10);
  for (const paragraph of paragraphs) pdf.moveDown().text(paragraph);
  pdf.end();
  return buffer(pdf);
}
