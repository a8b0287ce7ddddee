import { crc32, deflateSync } from 'node:zlib';

const hex = (digits: string): Buffer => Buffer.from(digits.replaceAll(' ', ''), 'hex');

function bigEndian(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function pngChunk(type: string, data: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([bigEndian(data.length), body, bigEndian(crc32(body))]);
}

/** A box of the ISO base media format. */
export const box = (type: string, content: string): Buffer =>
  Buffer.concat([bigEndian(8 + content.length), Buffer.from(type + content, 'latin1')]);

/** One pixel, and a private chunk if a note is given. */
export const png = (note?: Buffer): Buffer =>
  Buffer.concat([
    hex('89504e470d0a1a0a'),
    pngChunk('IHDR', hex('00000001 00000001 08 00 00 00 00')),
    ...(note ? [pngChunk('noTe', note)] : []),
    pngChunk('IDAT', deflateSync(hex('0080'))),
    pngChunk('IEND', Buffer.alloc(0)),
  ]);

/** The structure of each format around a pixel or two. Not all would decode. */
export const PICTURES = {
  png: png(),
  // Its Exif segment holds a thumbnail's end mark, and its scan an escape and a restart.
  jpeg: hex(
    'ffd8 ffe10006ffd8ffd9 ffc0000b080001000101011100 ffda0008010100003f00 12ff0034ffd056 ffd9',
  ),
  gif: hex(
    '474946383961 01000100800000 000000ffffff 21f9040100000000 2c000000000100010000 02 024401 00 3b',
  ),
  bmp: hex(
    `424d 3a000000 00000000 36000000 28000000 01000000 01000000 0100 1800 ${'00'.repeat(24)} 10203040`,
  ),
  webp: hex('52494646 1a000000 57454250 5650384c 0d000000 2f00000010071011118888fe07 00'),
  heic: Buffer.concat([
    box('ftyp', 'heic\0\0\0\0mif1'),
    box('meta', '\0\0\0\0'),
    box('mdat', 'pixels'),
  ]),
  // Two pages, with their directories after the pixels.
  tiff: hex(
    '49492a00 0c000000 10203040' +
      '0200 1101 0400 01000000 08000000 1701 0400 01000000 02000000 2a000000' +
      '0200 1101 0400 01000000 0a000000 1701 0400 01000000 02000000 00000000',
  ),
};
