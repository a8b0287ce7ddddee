import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { Extractor } from '@mailroom/extraction';
import { samplePdf, sampleScan, type SamplePage, type Scan } from '@mailroom/extraction/samples';
import { installationRoot } from '@mailroom/local-services';
import { Settings } from '@mailroom/runtime';
import { distance } from 'fastest-levenshtein';
import { median } from '../median';
import { processorMs } from '../process-use';
import { ENGLISH, SIX_LANGUAGES } from './page-texts';
import { hasTesseract, readWithTesseract } from './tesseract-command';

export const READINGS = {
  onePage: 'PDF with a text layer, one page',
  typed: 'PDF with a text layer',
  tesseract: 'Scan, by the tesseract command',
  scan: 'Scan',
  quarterTurn: 'Scan, on its side',
  halfTurn: 'Scan, upside down',
  accents: 'Scan in six languages',
  longScan: 'Long scan, on every core',
} as const;

export type ReadingName = keyof typeof READINGS;

export interface ExtractionSpeed {
  reading: ReadingName;
  pages: number;
  cores: number;
  seconds: number;
  processorSeconds: number;
  wrongCharacters: number;
  /** NaN for the tesseract command. */
  peakMb: number;
}

interface Trial {
  reading: ReadingName;
  lines: readonly string[];
  pages: number;
  cores: number;
  read(): Promise<{ texts: string[]; peakMb: number }>;
}

const LETTER = [612, 792] as const;

export async function measureExtraction(
  scannedPages: number,
  rounds: number,
  signal: AbortSignal,
): Promise<ExtractionSpeed[]> {
  const trials = await prepare(scannedPages, signal);
  const runs: ExtractionSpeed[] = [];
  // Round by round, so that a change in the machine's load falls on all alike.
  for (let round = 0; round < rounds; round++) {
    for (const trial of trials) runs.push(await time(trial));
  }
  return trials.map(({ reading, pages, cores }) => {
    const of = (figure: Exclude<keyof ExtractionSpeed, 'reading'>): number[] =>
      runs.filter((run) => run.reading === reading).map((run) => run[figure]);
    return {
      reading,
      pages,
      cores,
      seconds: median(of('seconds')),
      processorSeconds: median(of('processorSeconds')),
      wrongCharacters: Math.max(...of('wrongCharacters')),
      peakMb: Math.max(...of('peakMb')),
    };
  });
}

async function prepare(pages: number, signal: AbortSignal): Promise<Trial[]> {
  const folder = join(installationRoot(), 'dist/apps/ocr-worker/sandbox');
  const trial = (
    reading: ReadingName,
    page: SamplePage,
    { count = pages, cores = 1, lines = ENGLISH } = {},
  ): Trial => {
    const extractor = new Extractor(new Settings({ OCR_CORES: String(cores) }), folder);
    const pdf = samplePdf(Array<SamplePage>(count).fill(page));
    const open = (): Promise<Readable> => Promise.resolve(Readable.from([pdf]));
    const file = { contentType: 'application/pdf', size: pdf.length, open };
    const read: Trial['read'] = async () => {
      const result = await extractor.extract(file, signal);
      if (result.status === 'refused') throw new Error(`${reading} was refused: ${result.reason}.`);
      return { texts: result.pages.map(({ text }) => text), peakMb: result.sandboxPeakBytes / 1e6 };
    };
    return { reading, lines, pages: count, cores, read };
  };

  const typed = { size: LETTER, lines: ENGLISH };
  const scan = await sampleScan(typed, folder);
  const accents = await sampleScan({ size: LETTER, lines: SIX_LANGUAGES }, folder);
  const cores = availableParallelism();
  const command: Trial = {
    reading: 'tesseract',
    lines: ENGLISH,
    pages,
    cores: 1,
    read: async () => ({ texts: await readWithTesseract(scan, pages, signal), peakMb: NaN }),
  };
  return [
    trial('onePage', typed, { count: 1 }),
    trial('typed', typed, { count: pages * 100 }),
    ...(hasTesseract() ? [command] : []),
    trial('scan', { size: LETTER, scan }),
    trial('quarterTurn', { size: [LETTER[1], LETTER[0]], scan: onItsSide(scan) }),
    trial('halfTurn', { size: LETTER, scan: { ...scan, data: scan.data.toReversed() } }),
    trial('accents', { size: LETTER, scan: accents }, { lines: SIX_LANGUAGES }),
    trial('longScan', { size: LETTER, scan }, { count: pages * cores, cores }),
  ];
}

async function time(trial: Trial): Promise<ExtractionSpeed> {
  const { reading, lines, pages, cores } = trial;
  const start = performance.now();
  const spent = processorMs(process.pid);
  const { texts, peakMb } = await trial.read();
  const seconds = (performance.now() - start) / 1000;
  const processorSeconds = (processorMs(process.pid) - spent) / 1000;

  const collapsed = (text: string): string => text.replace(/\s+/g, ' ').trim();
  const wrongCharacters = Array.from({ length: pages }, (_, page) =>
    distance(collapsed(texts[page] ?? ''), collapsed(lines.join(' '))),
  ).reduce((sum, wrong) => sum + wrong);
  return { reading, pages, cores, seconds, processorSeconds, wrongCharacters, peakMb };
}

function onItsSide({ width, height, data }: Scan): Scan {
  const source = (at: number): number =>
    (height - 1 - (at % height)) * width + Math.floor(at / height);
  return { width: height, height: width, data: data.map((_, at) => data[source(at)] ?? 0) };
}
