import type { Bytes } from '../bytes';
import { EMAIL, MBOX, TNEF } from '../media-types';

const HEADER_BYTES = 256 * 1024;
const TNEF_MARK = '\x78\x9f\x3e\x22';
const HEADER_LINE = /^([!-9;-~]+)[ \t]*:/;
// A memo may start with From, To and Subject. These are written only by mail software.
const MACHINE_HEADERS = ['mime-version', 'message-id', 'received', 'return-path', 'delivered-to'];

/** A saved web page (MHTML) is a MIME message too. */
export function mailTypeOf(bytes: Bytes): string | undefined {
  if (bytes.has(TNEF_MARK)) return TNEF;
  const start = bytes.text(0, 256).replace(/^(\xef\xbb\xbf)?\s*/, '');
  const isMbox = start.startsWith('From ');
  if (!isMbox && !HEADER_LINE.test(start)) return undefined;

  const lines = bytes.text(messageStart(bytes), HEADER_BYTES).split(/\r?\n/);
  const names = new Set<string>();
  for (const line of lines.slice(isMbox ? 1 : 0)) {
    if (line === '') break;
    // Mail programs pass over a line that is no header.
    const name = HEADER_LINE.exec(line)?.[1];
    if (name) names.add(name.toLowerCase());
  }
  const isMime =
    names.has('content-type') &&
    ['from', 'to', 'subject', 'content-transfer-encoding'].some((name) => names.has(name));
  const isMail = isMime || (names.size > 1 && MACHINE_HEADERS.some((name) => names.has(name)));
  if (isMbox) return isMail || names.has('from') || names.has('content-type') ? MBOX : undefined;
  return isMail || /^content-type:\s*multipart\//i.test(start) ? EMAIL : undefined;
}

/** Past what an editor may put first. */
export const messageStart = (bytes: Bytes): number =>
  /^(\xef\xbb\xbf)?\s*/.exec(bytes.text(0, 256))?.[0].length ?? 0;
