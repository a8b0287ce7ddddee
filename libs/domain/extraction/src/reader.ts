import type { Task } from '@mailroom/sandbox/child';
import type { ReadOptions } from './formats';
import type { PageText } from './page';

/** One byte a pixel, row by row with no padding. 0 is black. */
export interface Bitmap {
  width: number;
  height: number;
  data: Uint8Array;
}

/** Both give the text whichever way up it lies, and '' where there is none. */
export interface Ocr {
  readBitmap(bitmap: Bitmap): Promise<string>;
  /** A picture file's bytes. It throws a `Refusal` for one that is damaged, too large or no picture. */
  readPicture(bytes: Uint8Array): Promise<string>;
}

export interface ReadTask extends Task<ReadOptions> {
  ocr: Ocr;
}

/**
 * A page that needs OCR. A file's slow pages are shared out among sandboxes, each of which runs the
 * reader and then calls only some of them, in any order. So draw and decode in here, not before.
 */
export type SlowPage = () => Promise<PageText>;

export type ReaderPage = PageText | SlowPage;

/** It must list the same pages whenever it is given the same bytes. */
export type Reader = (task: ReadTask) => ReaderPage[] | Promise<ReaderPage[]>;
