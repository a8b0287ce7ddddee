import { join } from 'node:path';
import { Readable } from 'node:stream';
import { Extractor } from '@mailroom/extraction';
import { samplePdf, sampleScan, type SamplePage } from '@mailroom/extraction/samples';
import { installationRoot } from '@mailroom/local-services';
import { Settings } from '@mailroom/runtime';
import { median } from '../median';

export interface ExtractionSpeed {
  document: string;
  pages: number;
  pagesPerSecond: number;
  peakMb: number;
}

const LETTER = [612, 792] as const;
const LINE = 'The parcel left the northern depot on Monday, and was signed for at the front desk.';
const LINES = Array<string>(45).fill(LINE);

export async function measureExtraction(
  scannedPages: number,
  rounds: number,
  signal: AbortSignal,
): Promise<ExtractionSpeed[]> {
  const folder = join(installationRoot(), 'dist/apps/ocr-worker/sandbox');
  const extractor = new Extractor(new Settings({}), folder);
  const typed = { size: LETTER, lines: LINES };
  const scan = await sampleScan(typed, folder);
  const upsideDown = { ...scan, data: scan.data.toReversed() };
  const documents: [string, SamplePage, number][] = [
    ['PDF with a text layer', typed, scannedPages * 40],
    ['Scanned PDF', { size: LETTER, scan }, scannedPages],
    ['Scanned PDF, upside down', { size: LETTER, scan: upsideDown }, scannedPages],
  ];

  const speeds: ExtractionSpeed[] = [];
  for (const [document, page, pages] of documents) {
    const pdf = samplePdf(Array<SamplePage>(pages).fill(page));
    const open = (): Promise<Readable> => Promise.resolve(Readable.from([pdf]));
    const rates: number[] = [];
    let peakMb = 0;
    for (let round = 0; round < rounds; round++) {
      const start = performance.now();
      const read = await extractor.extract(
        { contentType: 'application/pdf', size: pdf.length, open },
        signal,
      );
      rates.push((pages * 1000) / (performance.now() - start));
      if (read.status === 'refused') throw new Error(`${document} was refused: ${read.reason}.`);
      const lines = read.pages.flatMap(({ text }) => text.split('\n'));
      if (lines.filter((line) => line === LINE).length !== pages * LINES.length) {
        throw new Error(`${document} was misread.`);
      }
      peakMb = Math.max(peakMb, read.sandboxPeakBytes / 1e6);
    }
    speeds.push({ document, pages, pagesPerSecond: median(rates), peakMb });
  }
  return speeds;
}
