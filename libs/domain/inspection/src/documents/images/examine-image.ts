import type { Bytes } from '../bytes';
import type { Activity } from '../activity';
import { SIGNATURE_BYTES, startsLikeFile } from '../signatures';
import { bmpEnd, boxesEnd, gifEnd, jpegEnd, pngEnd, webpEnd } from './formats';
import { tiffEnd } from './tiff';

const JPEG_MARK = '\xff\xd8\xff';
// Office for Mac rounds a thumbnail's length up with whatever was in memory.
const MAX_ALIGNMENT_BYTES = 3;

/** Inert if the picture's structure holds to its end, and only what cameras add comes after. */
export function examineImage(bytes: Bytes): Activity {
  const end = imageEnd(bytes);
  return end !== undefined && end <= bytes.size && isCameraTrailer(bytes, end)
    ? 'inert'
    : 'unknown';
}

function imageEnd(bytes: Bytes): number | undefined {
  if (bytes.has(JPEG_MARK)) return jpegEnd(bytes, 0);
  if (bytes.has('\x89PNG\r\n\x1a\n')) return pngEnd(bytes);
  if (bytes.has('GIF87a') || bytes.has('GIF89a')) return gifEnd(bytes);
  if (bytes.has('RIFF') && bytes.has('WEBP', 8)) return webpEnd(bytes);
  if (bytes.has('ftyp', 4)) return boxesEnd(bytes, 0);
  if (bytes.has('BM')) return bmpEnd(bytes);
  return bytes.has('II') || bytes.has('MM') ? tiffEnd(bytes) : undefined;
}

/** Padding, further JPEGs (previews, depth and gain maps), a motion photo's clip, Samsung's notes. */
function isCameraTrailer(bytes: Bytes, start: number): boolean {
  const end = samsungTrailerStart(bytes) ?? bytes.size;
  for (let at = start; at < end;) {
    const next = bytes.afterPadding(at);
    if (end - next <= MAX_ALIGNMENT_BYTES) break;
    // Both marks begin with bytes that are also padding.
    const clip = [next - 4, next - 3].find((box) => bytes.has('ftyp', box + 4));
    if (next > at && bytes.has(JPEG_MARK, next - 1)) at = jpegEnd(bytes, next - 1);
    else if (clip !== undefined && clip >= at) at = boxesEnd(bytes, clip);
    else return false;
  }
  return true;
}

/** Named blocks, and then a directory that counts back to each. */
function samsungTrailerStart(bytes: Bytes): number | undefined {
  if (!bytes.has('SEFT', bytes.size - 4)) return undefined;
  const directory = bytes.size - 8 - bytes.littleEndian(bytes.size - 8, 4);
  if (!bytes.has('SEFH', directory)) return undefined;
  let start = directory;
  let blockBytes = 0;
  const count = bytes.littleEndian(directory + 8, 4);
  for (let index = 0; index < count; index++) {
    const entry = directory + 12 + 12 * index;
    const block = directory - bytes.littleEndian(entry + 4, 4);
    if (!bytes.exactly(block, 4).equals(bytes.exactly(entry, 4))) return undefined;
    const data = block + 8 + bytes.littleEndian(block + 4, 4);
    if (startsLikeFile(bytes.upTo(data, SIGNATURE_BYTES))) return undefined;
    start = Math.min(start, block);
    blockBytes += bytes.littleEndian(entry + 8, 4);
  }
  return start + blockBytes >= directory ? start : undefined;
}
