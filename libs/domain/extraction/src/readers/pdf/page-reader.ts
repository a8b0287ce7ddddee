import type { PageText } from '../../page';
import type { Bitmap, ReadTask, ReaderPage } from '../../reader';
import { flattenStamps, readNotes, type Note } from './annotations';
import { findArtwork, listContents, type Artwork, type Contents } from './artwork';
import { around, type Box } from './box';
import type { PdfDocument, PdfPage } from './document';
import { drawToRead } from './draw';
import { withNotes, withTextAt } from './inserts';
import { doubtfulFonts, isBetterReading, linesNotIn, mended } from './legibility';
import { joinLines, linesOf, type Line } from './lines';
import type { Handle } from './pdfium';
import { withoutRepeats } from './repeats';
import { UNKNOWN, readRuns, surroundingsOf, textOf, type Run } from './runs';

// Fewer characters than this settle nothing about a font's other pages.
const FAIR_TRIAL = 40;

interface Survey {
  runs: Run[];
  contents: Contents;
  doubtful: Set<Handle>;
  artwork: Artwork | undefined;
}

/** Text in a doubtful font, and how it looks. */
interface Trial {
  font: string;
  runs: Run[];
  region: Box;
  bitmap: Bitmap;
}

/** Takes each page's text from its layer, and by OCR whatever the layer lacks or garbles. */
export class PageReader {
  private readonly trustedFonts = new Set<string>();
  private readonly artworkReadings = new Map<string, string>();

  constructor(
    private readonly document: PdfDocument,
    private readonly task: ReadTask,
  ) {}

  read(index: number): ReaderPage {
    const { notes, found } = this.document.withPage(index, (page) => ({
      notes: readNotes(page),
      found: flattenStamps(page) ? undefined : survey(page),
    }));
    const { runs, doubtful, artwork } = found ?? this.document.withPage(index, survey);
    if (doubtful.size > 0 || artwork) return () => this.readWithOcr(index, notes);
    return { text: print(linesOf(runs), notes), source: 'embedded' };
  }

  private async readWithOcr(index: number, notes: readonly Note[]): Promise<PageText> {
    const { runs, trial, artwork } = this.document.withPage(index, (page) => {
      const found = survey(page);
      return {
        ...found,
        trial: this.drawTrial(page, found),
        artwork: this.drawArtwork(page, found),
      };
    });

    let lines = linesOf(runs);
    let recognized = '';
    const seen = trial ? await this.task.ocr.readBitmap(trial.bitmap) : '';
    if (trial && this.provesGarbled(trial, seen)) {
      const garbled = new Set(trial.runs);
      lines = withTextAt(
        linesOf(runs.filter((run) => !garbled.has(run))),
        seen,
        (trial.region.top + trial.region.bottom) / 2,
      );
      recognized += seen;
    }
    if (artwork) {
      const reading = await artwork.read();
      const added = lines.length === 0 ? reading : linesNotIn(joinLines(lines), reading);
      lines = withTextAt(lines, added, artwork.middle);
      recognized += added;
    }
    const text = print(lines, notes, seen);
    const isMostlyOcr = runs.length === 0 || recognized.length > text.length / 2;
    return { text, source: isMostlyOcr ? 'ocr' : 'embedded' };
  }

  private drawTrial(page: PdfPage, { runs, doubtful, contents }: Survey): Trial | undefined {
    const font = [...doubtful].map((each) => identifyFont(page, each)).join();
    if (doubtful.size === 0 || this.trustedFonts.has(font)) return undefined;
    const suspects = runs.filter((run) => doubtful.has(run.font));
    // Invisible text stands for what the pictures show.
    const pictures = suspects.some(({ isInvisible }) => isInvisible) ? contents.pictures : [];
    showOnly(page, contents, [...suspects, ...pictures]);
    const region = around([...suspects.map(surroundingsOf), ...pictures.map(({ box }) => box)]);
    const bitmap = drawToRead(page, this.task.allowance.limits.pixels, region);
    return { font, runs: suspects, region, bitmap };
  }

  private provesGarbled({ font, runs }: Trial, reading: string): boolean {
    const layer = joinLines(linesOf(runs));
    if (isBetterReading(reading, layer)) return true;
    if (layer.length >= FAIR_TRIAL && !layer.includes(UNKNOWN)) this.trustedFonts.add(font);
    return false;
  }

  private drawArtwork(
    page: PdfPage,
    { artwork, contents, runs }: Survey,
  ): { middle: number; read(): Promise<string> } | undefined {
    if (artwork === undefined) return undefined;
    const { region } = artwork;
    const middle = region ? (region.top + region.bottom) / 2 : -Infinity;
    const key = artwork.identify?.();
    const known = key === undefined ? undefined : this.artworkReadings.get(key);
    if (known !== undefined) return { middle, read: () => Promise.resolve(known) };

    // Without the layer's text, which is exact already.
    if (runs.length > 0) showOnly(page, contents, contents.pictures);
    const bitmap = drawToRead(page, this.task.allowance.limits.pixels, region);
    const read = async (): Promise<string> => {
      const reading = await this.task.ocr.readBitmap(bitmap);
      if (key !== undefined) this.artworkReadings.set(key, reading);
      return reading;
    };
    return { middle, read };
  }
}

function survey(page: PdfPage): Survey {
  const drawn = withoutRepeats(readRuns(page));
  const contents = listContents(page);
  const isLegible = drawn.some((run) => /[^ \ufffd]/.test(textOf(run)));
  const runs = isLegible ? drawn : [];
  const hasOnlyUnknowns = !isLegible && drawn.some((run) => textOf(run).includes(UNKNOWN));
  const artwork = hasOnlyUnknowns ? {} : findArtwork(page, contents, runs);
  return { runs, contents, artwork, doubtful: doubtfulFonts(runs) };
}

function print(lines: readonly Line[], notes: readonly Note[], reading?: string): string {
  const text = joinLines(withNotes(lines, notes));
  return (reading ? mended(text, reading) : text).replaceAll(UNKNOWN, '');
}

/** Hides the page's other texts and pictures. Its paths stay: light text needs its ground. */
function showOnly(
  { pdfium }: PdfPage,
  { texts, pictures }: Contents,
  wanted: readonly { object: Handle }[],
): void {
  const shown = new Set(wanted.map(({ object }) => object));
  for (const object of [...texts, ...pictures.map((picture) => picture.object)]) {
    pdfium.FPDFPageObj_SetIsActive(object, shown.has(object));
  }
}

/** A font's handle lasts only as long as a page that uses it. */
function identifyFont({ pdfium }: PdfPage, font: Handle): string {
  const { memory } = pdfium;
  const name = memory.bytes((...buffer) => pdfium.FPDFFont_GetBaseFontName(font, ...buffer));
  pdfium.FPDFFont_GetFontData(font, 0, 0, memory.out);
  return `${name.toString('latin1')} ${memory.int(0)}`;
}
