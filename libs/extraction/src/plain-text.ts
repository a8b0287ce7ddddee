import { isUtf8 } from 'node:buffer';
import { decode } from 'iconv-lite';

const MARKS = { fffe: 'utf-16le', feff: 'utf-16be', efbbbf: 'utf-8' };

/** Node 20's own TextDecoder reads Windows-1252 as Latin-1, and so loses € and curly quotes. */
export function decodeText(bytes: Buffer): string {
  const head = bytes.toString('hex', 0, 3);
  const marked = Object.entries(MARKS).find(([mark]) => head.startsWith(mark))?.[1];
  return decode(bytes, marked ?? (isUtf8(bytes) ? 'utf-8' : 'windows-1252'));
}
