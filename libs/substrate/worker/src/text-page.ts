export interface TextPage {
  /** From 1. */
  number: number;
  text: string;
  source: 'embedded' | 'ocr';
}
