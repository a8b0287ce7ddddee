import type { Settings } from '@mailroom/runtime';
import { Cores, Spare, overLimit, withSandboxes, type Asker } from '@mailroom/sandbox';
import { readExtractionSettings, type ExtractionSettings } from './extraction-settings';
import { formatOf, type Question, type ReadOptions } from './formats';
import { checkTextSize, type Page, type PageText } from './page';

export interface SourceFile {
  contentType: string;
  size: number;
  /** Called once for each sandbox, and never for a file that its type or size rules out. */
  open(): Promise<AsyncIterable<Uint8Array>>;
}

export type Extraction =
  | { status: 'extracted'; pages: Page[]; sandboxPeakBytes: number }
  | { status: 'refused'; reason: string; detail?: string };

export class Extractor {
  private readonly settings: ExtractionSettings;
  private readonly cores: Cores;
  private spare: Spare | undefined;

  /** `folder` is the built sandbox program, with its engines and model beside it. */
  constructor(
    settings: Settings,
    private readonly folder: string,
  ) {
    this.settings = readExtractionSettings(settings, folder);
    this.cores = new Cores(this.settings.cores);
  }

  /** From now on a sandbox waits for the next file, for as long as this process lives. */
  keepSpare(): void {
    const { languageFiles, limits } = this.settings;
    this.spare ??= new Spare(this.folder, Object.values(languageFiles), limits.memoryBytes);
  }

  async extract(file: SourceFile, signal: AbortSignal): Promise<Extraction> {
    const { maxFileBytes, limits, languageFiles } = this.settings;
    const format = formatOf(file.contentType);
    if (format === undefined) return { status: 'refused', reason: 'unsupported_type' };
    if (file.size > maxFileBytes) {
      const detail = overLimit(file.size, maxFileBytes, 'bytes');
      return { status: 'refused', reason: 'too_large', detail };
    }

    const run = {
      folder: this.folder,
      readable: Object.values(languageFiles),
      options: { format, languageFiles } satisfies ReadOptions,
      spare: this.spare,
      open: () => file.open(),
      limits,
      signal,
    };
    const outcome = await withSandboxes(run, (asker) => this.readPages(asker));
    if (outcome.status === 'done') {
      return { status: 'extracted', pages: outcome.result, sandboxPeakBytes: outcome.peakBytes };
    }
    const reason = outcome.reason === 'result_too_large' ? 'text_too_large' : outcome.reason;
    return { status: 'refused', reason, detail: outcome.detail };
  }

  private async readPages(asker: Asker): Promise<Page[]> {
    const listed = await asker.ask('pages' satisfies Question);
    if (!Array.isArray(listed) || listed.length > this.settings.limits.pages) throw notPages();

    const slow = [...listed.keys()].filter((index) => listed[index] === null);
    const recognized = (await asker.askEach(slow satisfies Question[], this.cores)).values();
    const pages = listed.map((page: unknown, index) => ({
      number: index + 1,
      ...pageText(page ?? recognized.next().value),
    }));
    checkTextSize(pages);
    return pages;
  }
}

const notPages = (): Error => new Error('The sandbox replied with something other than pages.');

function pageText(value: unknown): PageText {
  const { text, source } = (value ?? {}) as Record<string, unknown>;
  if (typeof text !== 'string' || (source !== 'embedded' && source !== 'ocr')) throw notPages();
  return { text, source };
}
