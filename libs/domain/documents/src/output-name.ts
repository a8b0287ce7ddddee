import { parse } from 'node:path/posix';

// A closed list, so that no worker can have its file saved under an extension that would run.
const EXTENSIONS = new Map([
  ['application/json', '.json'],
  ['application/pdf', '.pdf'],
  ['application/zip', '.zip'],
  ['image/gif', '.gif'],
  ['image/jpeg', '.jpg'],
  ['image/png', '.png'],
  ['image/tiff', '.tiff'],
  ['image/webp', '.webp'],
  ['text/csv', '.csv'],
  ['text/plain', '.txt'],
]);

/** The thumbnail of "Invoice March.pdf" is "Invoice March-thumbnail.png". */
export function outputName(documentName: string, kind: string, contentType: string): string {
  const extension = EXTENSIONS.get(contentType.replace(/;.*/, '').toLowerCase()) ?? '.bin';
  return `${parse(documentName).name}-${kind}${extension}`;
}
