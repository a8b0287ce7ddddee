// Each function walks one format's structure, and returns the position where the picture ends.
import { crc32 } from 'node:zlib';
import type { Bytes } from '../bytes';
import { Damaged } from '../activity';
import { SIGNATURE_BYTES, startsLikeFile } from '../signatures';

function check(holds: boolean, fault: string): void {
  if (!holds) throw new Damaged(fault);
}

/** Formats leave room for notes of any kind, and a file put there is no note. */
function checkNote(bytes: Bytes, start: number, end: number): void {
  const head = bytes.upTo(start, Math.min(end - start, SIGNATURE_BYTES));
  check(!startsLikeFile(head), 'The picture holds a file.');
}

export function pngEnd(bytes: Bytes): number {
  check(bytes.has('IHDR', 12), 'The header is missing.');
  let hasPixels = false;
  for (let at = 8; ;) {
    const type = bytes.text(at + 4, 4);
    const end = at + 8 + bytes.bigEndian(at, 4);
    let checksum = 0;
    for (const chunk of bytes.chunks(at + 4, end)) checksum = crc32(chunk, checksum);
    check(checksum === bytes.bigEndian(end, 4), 'A checksum is wrong.');
    if (type === 'IDAT') hasPixels = true;
    else checkNote(bytes, at + 8, end);
    at = end + 4;
    if (type !== 'IEND') continue;
    check(hasPixels, 'The pixels are missing.');
    return at;
  }
}

const START_OF_SCAN = 0xda;
const END_OF_IMAGE = 0xd9;
const isRestart = (marker: number): boolean => marker >= 0xd0 && marker <= 0xd7;

export function jpegEnd(bytes: Bytes, start: number): number {
  let hasPixels = false;
  for (let at = start + 2; ;) {
    check(bytes.at(at) === 0xff, 'A marker is missing.');
    while (bytes.at(at) === 0xff) at++;
    const marker = bytes.at(at++);
    if (marker === END_OF_IMAGE) {
      check(hasPixels, 'The pixels are missing.');
      return at;
    }
    if (isRestart(marker)) continue;
    const length = bytes.bigEndian(at, 2);
    check(marker >= 0xc0 && length >= 2, 'A segment is not known.');
    checkNote(bytes, at + 2, at + length);
    at += length;
    if (marker !== START_OF_SCAN) continue;
    hasPixels = true;
    at = scanEnd(bytes, at);
  }
}

function scanEnd(bytes: Bytes, start: number): number {
  for (let at = start; at < bytes.size - 1;) {
    const chunk = bytes.upTo(at, 64 * 1024);
    let index = -1;
    while ((index = chunk.indexOf(0xff, index + 1)) >= 0) {
      const marker = chunk[index + 1] ?? 0;
      if (marker !== 0 && marker !== 0xff && !isRestart(marker)) return at + index;
    }
    at += chunk.length - 1;
  }
  throw new Damaged('The pixels are cut short.');
}

export function gifEnd(bytes: Bytes): number {
  const paletteBytes = (flags: number): number => (flags & 0x80 ? 3 << ((flags & 7) + 1) : 0);
  let at = 13 + paletteBytes(bytes.at(10));
  for (let frames = 0; ;) {
    const block = String.fromCharCode(bytes.bigEndian(at, 1));
    if (block === ';' && frames > 0) return at + 1;
    check(block === '!' || block === ',', 'A block is not known.');
    if (block === ',') frames++;
    at += block === '!' ? 2 : 11 + paletteBytes(bytes.at(at + 9));
    for (let length = 1; length > 0; at += 1 + length) length = bytes.bigEndian(at, 1);
  }
}

export function webpEnd(bytes: Bytes): number {
  const end = 8 + bytes.littleEndian(4, 4);
  check(bytes.has('VP8', 12), 'The header is missing.');
  for (let at = 12; at < end;) {
    const length = bytes.littleEndian(at + 4, 4);
    check(at + 8 + length <= end, 'A chunk is cut short.');
    checkNote(bytes, at + 8, at + 8 + length);
    at += 8 + length + (length % 2);
  }
  return end;
}

export function bmpEnd(bytes: Bytes): number {
  const pixels = bytes.littleEndian(10, 4);
  const headerBytes = bytes.littleEndian(14, 4);
  check([12, 40, 52, 56, 64, 108, 124].includes(headerBytes), 'The header is not known.');
  check(pixels <= 14 + headerBytes + 16 + 4 * 256, 'Something lies before the pixels.');
  const header = bytes.exactly(14, headerBytes);
  const isOld = headerBytes === 12;
  const width = isOld ? header.readUInt16LE(4) : header.readUInt32LE(4);
  const height = isOld ? header.readUInt16LE(6) : Math.abs(header.readInt32LE(8));
  const depth = header.readUInt16LE(isOld ? 10 : 14);
  const compression = isOld ? 0 : header.readUInt32LE(16);
  check([0, 1, 2, 3, 6].includes(compression), 'The compression is not known.');

  const hasRuns = compression === 1 || compression === 2;
  const end =
    pixels + (hasRuns ? header.readUInt32LE(20) : Math.ceil((width * depth) / 32) * 4 * height);
  const hasProfileAfter = headerBytes === 124 && 14 + header.readUInt32LE(112) === end;
  return hasProfileAfter ? end + header.readUInt32LE(116) : end;
}

const BOXES = /^(ftyp|meta|mdat|moov|moof|free|skip|wide|uuid|mpvd|sefd)$/;

/** The ISO base media format, of HEIC, AVIF and MP4. */
export function boxesEnd(bytes: Bytes, start: number): number {
  const seen = new Set<string>();
  let at = start;
  for (let type; BOXES.test((type = bytes.text(at + 4, 4)));) {
    const stated = bytes.bigEndian(at, 4);
    const headerBytes = stated === 1 ? 16 : 8;
    const length = stated === 1 ? bytes.bigEndian(at + 8, 8) : stated || bytes.size - at;
    check(length >= headerBytes && at + length <= bytes.size, 'A box is cut short.');
    checkNote(bytes, at + headerBytes, at + length);
    seen.add(type);
    at += length;
  }
  check(seen.has('meta') || seen.has('moov'), 'The description is missing.');
  return at;
}
