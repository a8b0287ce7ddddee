import { isAscii, isUtf8 } from 'node:buffer';
import { decode, encodingExists } from 'iconv-lite';
import { chardet } from 'jschardet';

const WIDE = ['utf-16', 'utf-16-le', 'utf-16-be', 'utf-32', 'utf-32-le', 'utf-32-be'];
// What files are still saved in. Each rarer one would win some short texts from a common one.
const ENCODINGS = [
  ...WIDE,
  'ascii',
  'utf-8',
  'utf-8-sig',
  'koi8-r',
  'koi8-u',
  'cp874',
  'cp932',
  'euc-jp',
  'iso-2022-jp',
  'gb18030',
  'big5',
  'cp949',
  ...[0, 1, 2, 3, 4, 5, 6, 7, 8].map((last) => `cp125${last}`),
  'iso-8859-1',
  'iso-8859-2',
];
const DOS_ENCODINGS = ['cp437', 'cp850', 'cp866', 'cp932', 'gb18030', 'big5', 'cp949'];
const BLOCK_BYTES = 48;
// How far into a page its encoding may be declared.
const DECLARATION_BYTES = 1024;
// More than the library reads, so that it forgives a character cut in two at the end.
const SAMPLE_BLOCKS = chardet.DEFAULT_MAX_BYTES / BLOCK_BYTES + 1;

/** UTF-16 or UTF-32, if a file that starts so is in either. */
export function wideEncodingOf(head: Buffer): string | undefined {
  // Both have a mark, or far more zero bytes than compressed data has. Asking takes a millisecond.
  const zeros = head.toString('latin1').split('\0').length - 1;
  if (zeros < head.length / 64 && (head[0] ?? 0) < 0xfe) return undefined;
  const { encoding } = chardet.detect(head, { includeEncodings: [...WIDE, 'utf-8', 'cp1252'] });
  return encoding !== null && /^utf-(16|32)/i.test(encoding) ? encoding : undefined;
}

/** Bytes that state no encoding, or state it as HTML and XML do. */
export function decodeText(bytes: Buffer): string {
  // Valid UTF-8 proves itself. The library would take it for UTF-16 if it held a few NULs.
  if (!isAscii(bytes) && isUtf8(bytes)) return decode(bytes, 'utf-8');
  const { encoding } = chardet.detect(sampleOf(bytes), { includeEncodings: ENCODINGS });
  // Read as UTF-8, ASCII takes one byte a character in memory and not two.
  return decodeAs(bytes, encoding?.replace(/^(ascii|utf-8-sig)$/i, 'utf-8') ?? 'utf-8');
}

/** The code page of the names in a zip that Windows made. */
export function dosEncodingOf(names: Buffer): string {
  return chardet.detect(names, { includeEncodings: DOS_ENCODINGS }).encoding ?? 'cp437';
}

/** `encoding` is a name, or the number of a Windows code page. It throws for an unknown one. */
export function decodeAs(bytes: Buffer, encoding: string): string {
  // Text that is labelled Latin-1 has Windows' quotes and euro sign, as every browser knows.
  const name = /^(iso-?8859-1|latin-?1)$/i.test(encoding) ? 'cp1252' : encoding;
  // Only Node.js has ISO-2022-JP, and only iconv-lite has Windows-1252 right.
  return isIso2022(name) ? new TextDecoder('iso-2022-jp').decode(bytes) : decode(bytes, name);
}

export const canDecode = (encoding: string): boolean =>
  isIso2022(encoding) || encodingExists(encoding);

const isIso2022 = (encoding: string): boolean => /^iso-2022-jp/i.test(encoding);

/** The start, and the blocks that tell encodings apart: an export's accents may be few, and come late. */
function sampleOf(bytes: Buffer): Buffer {
  const start = bytes.toString('latin1', 0, BLOCK_BYTES);
  const kept = start.trimStart().startsWith('<') ? DECLARATION_BYTES : BLOCK_BYTES;
  const blocks: Buffer[] = [];
  for (let at = 0; at < bytes.length && blocks.length < SAMPLE_BLOCKS; at += BLOCK_BYTES) {
    // A character that starts in the last block may end in this one, with an ASCII byte.
    if (at < kept || !isAscii(bytes.subarray(at - 1, at + BLOCK_BYTES))) {
      blocks.push(bytes.subarray(at, at + BLOCK_BYTES));
    }
  }
  // The library gives no encoding for what starts as a bitmap or a song does, such as "BMW".
  return Buffer.concat(blocks).subarray(/^[A-Z]{2}/i.test(start) ? 2 : 0);
}
