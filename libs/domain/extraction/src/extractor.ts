import type { Settings } from '@mailroom/runtime';
import { runSandboxed } from '@mailroom/sandbox';
import {
  MAX_TEXT_BYTES,
  readExtractionSettings,
  type ExtractionSettings,
} from './extraction-settings';
import { formatOf, type ReadOptions } from './formats';
import { tidy, type Page, type PageText } from './page';

export interface SourceFile {
  contentType: string;
  size: number;
  /** Not called for a file that its type or size rules out. */
  open(): Promise<AsyncIterable<Uint8Array>>;
}

export type Extraction =
  | { status: 'extracted'; pages: Page[]; sandboxPeakBytes: number }
  | { status: 'refused'; reason: string };

export class Extractor {
  private readonly settings: ExtractionSettings;

  /** `folder` is the built sandbox program, with its engines and English beside it. */
  constructor(
    settings: Settings,
    private readonly folder: string,
  ) {
    this.settings = readExtractionSettings(settings, folder);
  }

  async extract(file: SourceFile, signal: AbortSignal): Promise<Extraction> {
    const { maxFileBytes, limits, languageFiles } = this.settings;
    const format = formatOf(file.contentType);
    if (format === undefined) return { status: 'refused', reason: 'unsupported_type' };
    if (file.size > maxFileBytes) return { status: 'refused', reason: 'too_large' };

    if (format === 'text' && file.size > MAX_TEXT_BYTES) {
      return { status: 'refused', reason: 'text_too_large' };
    }

    const outcome = await runSandboxed({
      folder: this.folder,
      readable: Object.values(languageFiles),
      options: { format, languageFiles } satisfies ReadOptions,
      input: await file.open(),
      limits,
      signal,
    });
    if (outcome.status === 'refused') {
      const reason = outcome.reason === 'result_too_large' ? 'text_too_large' : outcome.reason;
      return { status: 'refused', reason };
    }
    const { result, peakBytes } = outcome;
    if (!Array.isArray(result) || result.length > limits.pages || !result.every(isPageText)) {
      throw new Error('The sandbox replied with something other than pages.');
    }
    return { status: 'extracted', pages: numbered(result), sandboxPeakBytes: peakBytes };
  }
}

function isPageText(value: unknown): value is PageText {
  const { text, source } = (value ?? {}) as Record<string, unknown>;
  return typeof text === 'string' && (source === 'embedded' || source === 'ocr');
}

function numbered(pages: PageText[]): Page[] {
  return pages.map(({ text, source }, index) => ({ number: index + 1, text: tidy(text), source }));
}
