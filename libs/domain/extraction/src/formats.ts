import type { READERS } from './readers';

export type Format = keyof typeof READERS;

/** What the worker tells the sandboxed reader. */
export interface ReadOptions {
  format: Format;
  /** The data file of each language, the main one first. */
  languageFiles: Record<string, string>;
}

/** The name of the model that ships beside the program. */
export const BUILT_IN_MODEL = 'latin';

/** `pages` asks for every page, with null for each that needs OCR. An index asks for one of those. */
export type Question = 'pages' | number;

const FORMATS = new Map<string, Format>([
  ['application/pdf', 'pdf'],
  ['image/png', 'image'],
  ['image/jpeg', 'image'],
  ['image/tiff', 'image'],
  ['image/webp', 'image'],
  ['image/heic', 'image'],
  ['image/heif', 'image'],
  ['image/avif', 'image'],
  ['image/gif', 'image'],
  ['image/bmp', 'image'],
  ['application/vnd.openxmlformats-officedocument.wordprocessingml.document', 'docx'],
]);

export function formatOf(contentType: string): Format | undefined {
  // HTML read as plain text would be mostly markup.
  const isText = contentType.startsWith('text/') && contentType !== 'text/html';
  return FORMATS.get(contentType) ?? (isText ? 'text' : undefined);
}
