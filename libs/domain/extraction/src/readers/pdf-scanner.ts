import { PDFiumLibrary, type PDFiumDocument } from '@hyzyla/pdfium';
import type { Task } from '@mailroom/sandbox/child';
import type { ReadOptions } from '../formats';
import type { PageText } from '../page';
import { loadEngine } from './engine';
import { Recognizer, grayImage } from './recognizer';

const PIXELS_PER_POINT = 300 / 72;
// Tabloid at 300 dpi. Scanning apps often make a page of one point for each pixel.
const MOST_PIXELS = 17_000_000;

/**
 * Draws a PDF's pages and reads them by OCR. PDFium draws, since PDF.js would need a native canvas,
 * and a native module would not be bound by the sandbox's permissions.
 */
export class PdfScanner {
  private recognizer: Recognizer | undefined;

  private constructor(
    private readonly document: PDFiumDocument,
    private readonly task: Task<ReadOptions>,
  ) {}

  static async open(task: Task<ReadOptions>): Promise<PdfScanner> {
    const library = await loadEngine('pdfium.wasm', (wasmBinary) =>
      PDFiumLibrary.init({ wasmBinary }),
    );
    return new PdfScanner(await library.loadDocument(task.bytes), task);
  }

  /** Gives nothing for a page that can show no more than its text layer. */
  async read(number: number, { hasText }: { hasText: boolean }): Promise<PageText | undefined> {
    const page = this.document.getPage(number - 1);
    // With no text layer, even plain shapes may be letters.
    const mayHideText = [...page.objects()].some(
      ({ type }) => !hasText || type === 'image' || type === 'form',
    );
    if (!mayHideText) return undefined;

    const { originalWidth, originalHeight } = page.getOriginalSize();
    const pixels = Math.min(MOST_PIXELS, this.task.allowance.limits.pixels);
    const scale = Math.min(PIXELS_PER_POINT, Math.sqrt(pixels / (originalWidth * originalHeight)));
    const { width, height, data } = await page.render({ scale, colorSpace: 'Gray' });

    this.recognizer ??= await Recognizer.start(this.task.options.languageFiles);
    return this.recognizer.read(grayImage(width, height, data));
  }
}
