import type { Bytes } from '../bytes';
import type { Activity } from '../activity';

const PLACEABLE_MARK = '\xd7\xcd\xc6\x9a';
const WMF_ESCAPE = 0x26;
const SET_ABORT_PROCEDURE = 9;
const EMF_END = 14;

/** Windows metafiles, which Office writes for clip art and thumbnails. Undefined for all else. */
export function examineMetafile(bytes: Bytes): Activity | undefined {
  if (bytes.has('\x01\0\0\0') && bytes.has(' EMF', 40)) return examineEmf(bytes);
  const start = bytes.has(PLACEABLE_MARK) ? 22 : 0;
  const isWmf = bytes.has('\x01\0\x09\0', start) || bytes.has('\x02\0\x09\0', start);
  return isWmf ? examineWmf(bytes, start + 18) : undefined;
}

const endsAt = (bytes: Bytes, end: number): Activity =>
  bytes.afterPadding(end) === bytes.size ? 'inert' : 'unknown';

function examineEmf(bytes: Bytes): Activity {
  for (let at = 0; ;) {
    const length = bytes.littleEndian(at + 4, 4);
    if (length < 8) return 'unknown';
    if (bytes.littleEndian(at, 4) === EMF_END) return endsAt(bytes, at + length);
    at += length;
  }
}

function examineWmf(bytes: Bytes, start: number): Activity {
  for (let at = start; ;) {
    const length = 2 * bytes.littleEndian(at, 4);
    const operation = bytes.littleEndian(at + 4, 2);
    // This escape hands Windows code to run. Only the low byte names the operation.
    const isEscape = (operation & 0xff) === WMF_ESCAPE;
    if (isEscape && bytes.littleEndian(at + 6, 2) === SET_ABORT_PROCEDURE) return 'active';
    if (length < 6) return 'unknown';
    at += length;
    if (operation === 0) return endsAt(bytes, at);
  }
}
