export interface Page {
  /** From 1. */
  number: number;
  text: string;
  source: 'embedded' | 'ocr';
}

export type PageText = Omit<Page, 'number'>;

/** One spelling for the same text, whatever saved it: NFC, LF, and no control characters. */
export function tidy(text: string): string {
  return text
    .replace(/\r\n?|[\v\f\u0085]/g, '\n')
    .replace(/[^\t\n\P{Cc}]/gu, '')
    .normalize('NFC')
    .trimEnd();
}
