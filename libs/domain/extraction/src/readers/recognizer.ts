import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { Refusal } from '@mailroom/sandbox/child';
import startCore, {
  type TessBaseApi,
  type TesseractCore,
} from 'tesseract.js-core/tesseract-core-simd-lstm.js';
import type { PageText } from '../page';
import { loadEngine } from './engine';

const LSTM_ONLY = 1;
const FIND_LAYOUT = 3;
// Print that is the right way up reads at about 90, and any other way at about 50 or less.
const UPRIGHT_CONFIDENCE = 75;
// EXIF orientations: the four turns of a picture, and of its mirror image.
const TURNS = [1, 6, 8, 3];
const MIRRORED_TURNS = [2, 5, 7, 4];

/** Tesseract, without the wrapper of tesseract.js, which needs threads that the sandbox denies. */
export class Recognizer {
  /** The pages of one scan tend to lie the same way. */
  private lastOrientation = 1;

  private constructor(
    private readonly core: TesseractCore,
    private readonly api: TessBaseApi,
  ) {}

  static start(languageFiles: Record<string, string>): Promise<Recognizer> {
    return loadEngine('tesseract-core-simd-lstm.wasm', async (wasmBinary) => {
      const core = await startCore({ wasmBinary });
      for (const [language, path] of Object.entries(languageFiles)) {
        const data = readFileSync(path);
        core.FS.writeFile(
          `/${language}.traineddata`,
          path.endsWith('.gz') ? gunzipSync(data) : data,
        );
      }
      const api = new core.TessBaseAPI();
      if (api.Init('/', Object.keys(languageFiles).join('+'), LSTM_ONLY) !== 0) {
        throw new Error('Its language data is damaged, or has no LSTM model.');
      }
      api.SetPageSegMode(FIND_LAYOUT);
      // Or a page on its side reads with confidence, but with its blocks out of order.
      api.SetVariable('textord_tabfind_vertical_text', '0');
      return new Recognizer(core, api);
    });
  }

  /** Reads a PNG, JPEG, TIFF or PGM, turning it until it reads well. */
  read(image: Uint8Array, likely = this.lastOrientation): PageText {
    this.core.FS.writeFile('/input', image, { canOwn: true });
    const turns = MIRRORED_TURNS.includes(likely) ? MIRRORED_TURNS : TURNS;
    let best = { text: '', score: 0 };

    for (const orientation of turns.toSorted(
      (a, b) => Number(b === likely) - Number(a === likely),
    )) {
      if (this.api.SetImageFile(orientation, 0) !== 0) throw new Refusal('corrupt');
      // Where Tesseract sees paragraphs varies with what it read before, so only lines are kept.
      const text = this.api
        .GetUTF8Text()
        .replace(/\n\s*\n/g, '\n')
        .trim();
      const confidence = text === '' ? 0 : this.api.MeanTextConf();
      // A few marks can read with confidence any way up, so little text earns less trust.
      const score = confidence * Math.min(1, 0.5 + text.length / 40);
      if (score > best.score) {
        best = { text, score };
        this.lastOrientation = orientation;
      }
      if (score >= UPRIGHT_CONFIDENCE) break;
    }
    return { text: best.text, source: 'ocr' };
  }
}

/** One byte a pixel, in the simplest format that Tesseract reads. */
export function grayImage(width: number, height: number, pixels: Uint8Array): Buffer {
  return Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), pixels]);
}
