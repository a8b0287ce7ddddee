import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import startCore, {
  type TessBaseApi,
  type TesseractCore,
} from 'tesseract.js-core/tesseract-core-simd-lstm.js';
import type { Bitmap } from '../reader';
import { loadEngine } from '../readers/engine';

const LSTM_ONLY = 1;
const FIND_LAYOUT = 3;
const WORD_LEVEL = '5';

export interface Word {
  text: string;
  /** From 0 to 100. */
  confidence: number;
  width: number;
  height: number;
  /** Each is the same for all the words of one block, or line. */
  block: string;
  line: string;
}

/** The engine, without the wrapper of tesseract.js, which needs threads that the sandbox denies. */
export class Tesseract {
  private constructor(
    private readonly core: TesseractCore,
    private readonly api: TessBaseApi,
  ) {}

  static start(languageFiles: Record<string, string>): Promise<Tesseract> {
    return loadEngine('tesseract-core-simd-lstm.wasm', async (wasmBinary) => {
      const core = await startCore({ wasmBinary });
      for (const [language, path] of Object.entries(languageFiles)) {
        const data = path.endsWith('.gz') ? gunzipSync(readFileSync(path)) : readFileSync(path);
        core.FS.writeFile(`/${language}.traineddata`, data, { canOwn: true });
      }
      const api = new core.TessBaseAPI();
      if (api.Init('/', Object.keys(languageFiles).join('+'), LSTM_ONLY) !== 0) {
        throw new Error('Its language data is damaged, or has no LSTM model.');
      }
      api.SetPageSegMode(FIND_LAYOUT);
      // Or a page on its side reads with confidence, but with its blocks out of order.
      api.SetVariable('textord_tabfind_vertical_text', '0');
      return new Tesseract(core, api);
    });
  }

  /** The words as the bitmap lies, in reading order. */
  read({ width, height, data }: Bitmap): Word[] {
    const pgm = Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), data]);
    this.core.FS.writeFile('/input', pgm, { canOwn: true });
    if (this.api.SetImageFile(1, 0) !== 0) throw new Error('Tesseract could not take the bitmap.');

    return this.api
      .GetTSVText(0)
      .split('\n')
      .flatMap((row) => {
        const [level, , block = '', paragraph, line, , , , width, height, confidence, text = ''] =
          row.split('\t');
        if (level !== WORD_LEVEL || text.trim() === '') return [];
        const place = { block, line: [block, paragraph, line].join() };
        return {
          text: text.trim(),
          confidence: Number(confidence),
          width: Number(width),
          height: Number(height),
          ...place,
        };
      });
  }
}
