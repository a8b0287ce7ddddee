import { isUtf8 } from 'node:buffer';
import { utf16Of } from '@mailroom/runtime';
import { decode } from 'iconv-lite';

/** Node 20's own TextDecoder reads Windows-1252 as Latin-1, and so loses € and curly quotes. */
export function decodeText(bytes: Buffer): string {
  const readsAsUtf8 = bytes.toString('hex', 0, 3) === 'efbbbf' || isUtf8(bytes);
  return decode(bytes, utf16Of(bytes) ?? (readsAsUtf8 ? 'utf-8' : 'windows-1252'));
}
