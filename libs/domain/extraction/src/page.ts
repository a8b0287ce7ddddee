import { normalized } from '@mailroom/runtime';
import { checkLimit } from '@mailroom/sandbox/child';

/** Of all of a file's pages, in UTF-8. */
export const MAX_TEXT_BYTES = 128_000_000;

export interface Page {
  /** From 1. */
  number: number;
  text: string;
  source: 'embedded' | 'ocr';
}

export type PageText = Omit<Page, 'number'>;

const PIECE_CHARACTERS = 32 * 1024;
// eslint-disable-next-line no-control-regex -- A terminal's colour code starts with an escape.
const TERMINAL_CODE = /\u001b\[[\d;?]{0,32}[A-Za-z]/g;

/** One spelling for the same text, whatever saved it: NFC, LF, and no control characters. */
export function tidy(text: string): string {
  // Each step copies its input and lists its matches, so a long text goes some lines at a time.
  const pieces: string[] = [];
  for (let start = 0, end; start < text.length; start = end) {
    end = text.indexOf('\n', start + PIECE_CHARACTERS) + 1 || text.length;
    pieces.push(tidyLines(text.slice(start, end)));
  }
  return pieces.join('').trimEnd();
}

function tidyLines(text: string): string {
  const printable = text
    .replace(TERMINAL_CODE, '')
    .replace(/\r\n?|[\v\f\u0085]/g, '\n')
    .replace(/[^\t\n\P{Cc}]/gu, '');
  return normalized(printable, 'NFC');
}

export function checkTextSize(pages: readonly (PageText | null)[]): void {
  const bytes = pages.reduce((sum, page) => sum + Buffer.byteLength(page?.text ?? ''), 0);
  checkLimit('text_too_large', bytes, MAX_TEXT_BYTES, 'bytes of text');
}
