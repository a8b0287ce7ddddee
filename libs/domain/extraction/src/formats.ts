import type { READERS } from './readers';

export type Format = keyof typeof READERS;

/** What the worker tells the sandboxed reader. */
export interface ReadOptions {
  format: Format;
  /** The data file of each language, the main one first. */
  languageFiles: Record<string, string>;
}

const FORMATS = new Map<string, Format>([
  ['application/pdf', 'pdf'],
  ['image/png', 'image'],
  ['image/jpeg', 'image'],
  ['image/tiff', 'tiff'],
  ['application/vnd.openxmlformats-officedocument.wordprocessingml.document', 'docx'],
]);

export function formatOf(contentType: string): Format | undefined {
  // HTML read as plain text would be mostly markup.
  const isText = contentType.startsWith('text/') && contentType !== 'text/html';
  return FORMATS.get(contentType) ?? (isText ? 'text' : undefined);
}
