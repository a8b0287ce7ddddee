import { utf16Of } from '@mailroom/runtime';
import { fileTypeFromBuffer } from 'file-type';
import { isZip, officeTypeOf } from './office-type';

/** How much of a file's start is looked at. */
export const SNIFFED_BYTES = 256 * 1024;

const ZIP = 'application/zip';
const TEXT_SAMPLE_BYTES = 8192;
// Exports and logs hold a stray NUL. A file of no known format stays text with up to this share.
const STRAY_NUL_SHARE = 0.1;
// Formats that are made of text, and so may be believed of a sample that reads as text.
const TEXT_FORMAT = /^(text\/|application\/(pdf|rtf|xml|postscript|eps)$)/;
// Every control character but tab, and line and page breaks.
const BINARY_CHARACTER = /[^\t-\r\P{Cc}]/u;

/** The media type that a file's first bytes show. What the client says of it plays no part. */
export async function sniffContentType(head: Buffer): Promise<string> {
  // It throws on some truncated or hostile archives, which are then just unknown.
  const detected = (await fileTypeFromBuffer(head).catch(() => undefined))?.mime;
  if (isZip(head) && (detected ?? ZIP) === ZIP) {
    return (head.length >= SNIFFED_BYTES ? officeTypeOf(head) : undefined) ?? ZIP;
  }
  const text = asText(head.subarray(0, TEXT_SAMPLE_BYTES), detected ? 0 : STRAY_NUL_SHARE);
  if (text === undefined) return detected ?? 'application/octet-stream';

  const markup = text.replace(/^(\s|<\?xml[^>]*>|<!--.*?-->)+/s, '');
  if (/^<(!doctype\s+)?svg\b/i.test(markup)) return 'image/svg+xml';
  if (/^<(!doctype\s+html|html|head|body|script)\b/i.test(markup)) return 'text/html';
  // A note that begins with "BM" or "MZ" is not a bitmap or a program.
  return detected !== undefined && TEXT_FORMAT.test(detected) ? detected : 'text/plain';
}

function asText(sample: Buffer, nulShare: number): string | undefined {
  // Bytes of a legacy code page decode to U+FFFD, which is not a control character.
  const decoded = new TextDecoder(utf16Of(sample) ?? 'utf-8').decode(sample);
  const text = decoded.replaceAll('\0', '');
  if (decoded.length - text.length > decoded.length * nulShare) return undefined;
  // Terminal logs hold escapes, and DOS files end with U+001A.
  const printable = text.replaceAll('\u001b', '').replaceAll('\u001a', '');
  return text === '' || BINARY_CHARACTER.test(printable) ? undefined : text;
}
