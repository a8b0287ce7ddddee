export type Format =
  'pdf' | 'image' | 'openXml' | 'openDocument' | 'compound' | 'rtf' | 'html' | 'email' | 'text';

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

const OPEN_XML_TYPES = [
  ...[
    'wordprocessingml.document',
    'wordprocessingml.template',
    'spreadsheetml.sheet',
    'spreadsheetml.template',
    'presentationml.presentation',
    'presentationml.template',
    'presentationml.slideshow',
  ].map((kind) => `application/vnd.openxmlformats-officedocument.${kind}`),
  ...[
    'word.document',
    'word.template',
    'excel.sheet',
    'excel.template',
    'powerpoint.presentation',
    'powerpoint.template',
    'powerpoint.slideshow',
  ].map((kind) => `application/vnd.ms-${kind}.macroenabled.12`),
];
const OPEN_DOCUMENT_TYPES = ['text', 'spreadsheet', 'presentation', 'graphics']
  .flatMap((kind) => [kind, `${kind}-template`])
  .map((kind) => `application/vnd.oasis.opendocument.${kind}`);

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

  ...OPEN_XML_TYPES.map((type) => [type, 'openXml'] as const),
  ...OPEN_DOCUMENT_TYPES.map((type) => [type, 'openDocument'] as const),
  ['application/msword', 'compound'],
  ['application/vnd.ms-excel', 'compound'],
  ['application/vnd.ms-outlook', 'compound'],
  ['application/x-cfb', 'compound'],
  ['application/rtf', 'rtf'],
  ['text/html', 'html'],
  ['message/rfc822', 'email'],
]);

export function formatOf(contentType: string): Format | undefined {
  return FORMATS.get(contentType) ?? (contentType.startsWith('text/') ? 'text' : undefined);
}
