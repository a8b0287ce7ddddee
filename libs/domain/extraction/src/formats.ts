export type Format = 'pdf' | 'image' | 'tiff' | 'docx';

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

export function formatOf(contentType: string): Format | 'text' | undefined {
  // HTML read as plain text would be mostly markup.
  if (contentType.startsWith('text/') && contentType !== 'text/html') return 'text';
  return FORMATS.get(contentType);
}
