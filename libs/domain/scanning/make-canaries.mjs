// Writes src/clamav/packing-canaries.json: one small archive for each way of packing, with EICAR
// inside. Run it after adding a recipe. It needs Debian's 7zip, arj, binutils, bzip2, cpio, gcab,
// genisoimage, libgsf-bin, ncompress, xz-utils and zstd.
import { execSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { crc32, deflateRawSync, gzipSync } from 'node:zlib';

const EICAR = [
  'X5O!P%@AP[4\\PZX54(P^)7CC)7}$',
  'EICAR-STANDARD-',
  'ANTIVIRUS-TEST-FILE!$H+H*',
].join('');

// A scanner finds a gzip stream only at the start of a file, so it must unpack an archive to see
// this one, even an archive that does not compress. The padding makes every method worth using.
const gzipped = gzipSync(EICAR);
const PAYLOAD = Buffer.concat([gzipped, Buffer.alloc(2000)]);

const zip = (method) => `7zz a -tzip -mm=${method} out payload && mv out.zip out`;
const sevenZip = (methods) => `7zz a -t7z -mf=off ${methods} out payload && mv out.7z out`;
const filtered = (filter) => sevenZip(`-m0=${filter} -m1=LZMA2`);
const each = (names, key, recipe) =>
  Object.fromEntries(names.map((name) => [key + name, recipe(name)]));

const RECIPES = {
  zip: zip('Copy'),
  'zip/Store': zip('Copy'),
  ...each(['Deflate', 'Deflate64', 'BZip2', 'LZMA', 'PPMd', 'xz'], 'zip/', zip),
  '7z': sevenZip('-m0=Copy'),
  ...each(['Copy', 'LZMA', 'LZMA2', 'PPMD', 'BZip2', 'Deflate', 'Deflate64'], '7z/', (method) =>
    sevenZip(`-m0=${method}`),
  ),
  ...each(['BCJ', 'ARM', 'ARMT', 'PPC', 'SPARC', 'IA64', 'Delta'], '7z/', filtered),
  // Laid out as 7-Zip does it for a program, with its side streams compressed too.
  '7z/BCJ2': '7zz a -t7z -mf=BCJ2 out payload && mv out.7z out',
  gzip: 'gzip -n <payload >out',
  bzip2: 'bzip2 <payload >out',
  xz: 'xz <payload >out',
  lzma: 'xz --format=lzma <payload >out',
  zstd: 'zstd <payload >out',
  Z: 'compress <payload >out',
  tar: 'tar --owner=0 --group=0 --numeric-owner -cf out payload',
  Cpio: 'echo payload | cpio --format=newc -o >out',
  Ar: 'ar rcD out payload',
  Arj: 'arj a out.arj payload && mv out.arj out',
  Cab: 'gcab --create --zip out payload',
  Iso: 'genisoimage -no-pad -o out payload',
  Udf: 'genisoimage -no-pad -udf -hide payload -o out payload',
  wim: '7zz a -twim out payload && mv out.wim out',
  Compound: 'gsf createole out payload',
  // No free program writes these. One library reads all of RAR's methods, so a stored file proves it.
  Rar: rar4,
  Rar5: rar5,
  Lzh: lzh,
};

function littleEndian(value, bytes) {
  const buffer = Buffer.alloc(bytes);
  buffer.writeUIntLE(value, 0, bytes);
  return buffer;
}

function rar4() {
  const block = (type, flags, ...fields) => {
    const body = Buffer.concat(fields);
    const rest = Buffer.concat([
      Buffer.of(type),
      littleEndian(flags, 2),
      littleEndian(7 + body.length, 2),
      body,
    ]);
    return Buffer.concat([littleEndian(crc32(rest) & 0xffff, 2), rest]);
  };
  const size = littleEndian(PAYLOAD.length, 4);
  const unix = Buffer.of(3);
  const stored = Buffer.of(20, 0x30);
  return Buffer.concat([
    Buffer.from('Rar!\x1a\x07\0', 'latin1'),
    block(0x73, 0, Buffer.alloc(6)),
    block(
      0x74,
      0x8000,
      size,
      size,
      unix,
      littleEndian(crc32(PAYLOAD), 4),
      littleEndian(0x210000, 4),
      stored,
      littleEndian(1, 2),
      littleEndian(0o100644, 4),
      Buffer.from('a'),
    ),
    PAYLOAD,
    block(0x7b, 0x4000),
  ]);
}

function rar5() {
  const block = (...fields) => {
    const rest = Buffer.from([fields.length, ...fields]);
    return Buffer.concat([littleEndian(crc32(rest), 4), rest]);
  };
  const size = [0x80 | (PAYLOAD.length & 0x7f), PAYLOAD.length >> 7];
  return Buffer.concat([
    Buffer.from('Rar!\x1a\x07\x01\0', 'latin1'),
    block(1, 0, 0),
    // A file with data and a checksum, stored, from Windows, named "a".
    block(2, 2, ...size, 4, ...size, 0x20, ...littleEndian(crc32(PAYLOAD), 4), 0, 0, 1, 0x61),
    PAYLOAD,
    block(5, 0, 0),
  ]);
}

function lzh() {
  let crc = 0;
  for (const byte of PAYLOAD) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >> 1) ^ (crc & 1 ? 0xa001 : 0);
  }
  const size = littleEndian(PAYLOAD.length, 4);
  const header = Buffer.concat([
    Buffer.from('-lh0-'),
    size,
    size,
    littleEndian(0x210000, 4),
    Buffer.of(0x20, 0, 1, 0x61),
    littleEndian(crc, 2),
  ]);
  const sum = header.reduce((total, byte) => total + byte, 0) & 0xff;
  return Buffer.concat([Buffer.of(header.length, sum), header, PAYLOAD, Buffer.of(0)]);
}

function run(command) {
  const folder = mkdtempSync(join(tmpdir(), 'mailroom-canary-'));
  try {
    writeFileSync(join(folder, 'payload'), PAYLOAD);
    execSync(command, { cwd: folder, stdio: 'pipe' });
    return readFileSync(join(folder, 'out'));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

// A bare deflate stream has no signature, so antivirus programs leave the checkout alone.
const canaries = Object.entries(RECIPES).map(([packing, recipe]) => {
  const archive = typeof recipe === 'string' ? run(recipe) : recipe();
  return [packing, deflateRawSync(archive, { level: 9 }).toString('base64')];
});
writeFileSync(
  new URL('src/clamav/packing-canaries.json', import.meta.url),
  `${JSON.stringify(Object.fromEntries(canaries), null, 2)}\n`,
);
