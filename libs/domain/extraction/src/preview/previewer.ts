import { overLimit, runSandboxed, type Limits } from '@mailroom/sandbox';
import type { SourceFile } from '../extractor';
import { formatOf } from '../formats';
import type { PreviewOptions } from './options';

const SIDE = 1000;
const MAX_FILE_BYTES = 250_000_000;
const LIMITS: Limits = {
  memoryBytes: 2e9,
  // Below the five minutes that the manifest gives the job, which would be tried again.
  seconds: 240,
  pages: 100_000,
  pixels: 250_000_000,
  resultBytes: 3 * SIDE * SIDE,
};

const TYPES_BY_SIGNATURE = new Map([
  ['89504e', 'image/png'],
  ['ffd8ff', 'image/jpeg'],
]);

export type Preview =
  | { status: 'drawn'; bytes: Buffer; contentType: string }
  | { status: 'refused'; reason: string; detail?: string };

/** Draws a small image of a file's first page. */
export class Previewer {
  /** `folder` is a built sandbox program that serves `drawPreview`. */
  constructor(private readonly folder: string) {}

  async draw(file: SourceFile, signal: AbortSignal): Promise<Preview> {
    const format = formatOf(file.contentType);
    if (format !== 'pdf' && format !== 'image') {
      const detail = 'Only a PDF or a picture has a preview.';
      return { status: 'refused', reason: 'unsupported_type', detail };
    }
    if (file.size > MAX_FILE_BYTES) {
      const detail = overLimit(file.size, MAX_FILE_BYTES, 'bytes');
      return { status: 'refused', reason: 'too_large', detail };
    }

    const outcome = await runSandboxed({
      folder: this.folder,
      options: { format, side: SIDE } satisfies PreviewOptions,
      input: await file.open(),
      limits: LIMITS,
      signal,
    });
    if (outcome.status === 'refused') return outcome;

    const bytes = Buffer.from(typeof outcome.result === 'string' ? outcome.result : '', 'base64');
    const contentType = TYPES_BY_SIGNATURE.get(bytes.toString('hex', 0, 3));
    if (contentType === undefined) {
      throw new Error('The sandbox replied with something other than an image.');
    }
    return { status: 'drawn', bytes, contentType };
  }
}
