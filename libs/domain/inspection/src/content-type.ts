import { fileTypeFromBuffer } from 'file-type';
import { leadingText } from './text';

export const UNKNOWN_TYPE = 'application/octet-stream';

/** How much of a file's start `sniffContentType` looks at. */
export const SNIFFED_BYTES = 8192;

// Formats that are made of text, and so may be believed of a sample that reads as text.
const TEXT_FORMAT = /^(text\/|application\/(pdf|rtf|xml|postscript|eps)$)/;
// Given one of these, file-type would unpack it. That is work for the sandbox.
const NOT_TO_BE_OPENED: [signature: RegExp, type: string][] = [
  [/^504b0304/, 'application/zip'],
  [/^1f8b08/, 'application/gzip'],
];
const TIFF = /^(49492[ab]00|4d4d002[ab])/;

/**
 * The media type that a file's first bytes show. What the client says of it plays no part. It is
 * provisional: a survey, and then an inspection, tell it from the whole file.
 */
export async function sniffContentType(bytes: Buffer): Promise<string> {
  const head = bytes.subarray(0, SNIFFED_BYTES);
  const detected = await typeBySignature(head);
  const text = leadingText(head, detected ? 0 : undefined);
  if (text === undefined) return detected ?? UNKNOWN_TYPE;

  const markup = text.replace(/^(\s|<\?xml[^>]*>|<!--.*?-->)+/s, '');
  if (/^<(!doctype\s+)?svg\b/i.test(markup)) return 'image/svg+xml';
  if (/^<(!doctype\s+html|html|head|body|script|meta|title|style)\b/i.test(markup))
    return 'text/html';
  // A note that begins with "BM" or "MZ" is not a bitmap or a program.
  return detected !== undefined && TEXT_FORMAT.test(detected) ? detected : 'text/plain';
}

async function typeBySignature(head: Buffer): Promise<string | undefined> {
  const signature = head.toString('hex', 0, 4);
  const unopened = NOT_TO_BE_OPENED.find(([pattern]) => pattern.test(signature));
  if (unopened) return unopened[1];
  // It throws where a format points past these bytes, as a scanner's TIFF does to its directory.
  const detected = await fileTypeFromBuffer(head).catch(() => undefined);
  return detected?.mime ?? (TIFF.test(signature) ? 'image/tiff' : undefined);
}
