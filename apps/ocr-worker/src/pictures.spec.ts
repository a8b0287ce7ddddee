import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Extractor } from '@mailroom/extraction';
import { samplePdf, sampleScan } from '@mailroom/extraction/samples';
import { Settings } from '@mailroom/runtime';
import sharp from 'sharp';
import { BUILT, readText } from './fixtures/read-text';

const size = [170, 50] as const;
const lines = ['Invoice 4821 is due', 'on the first of March'];
const TEXT = lines.join('\n');

let scan;
beforeAll(async () => {
  scan = await sampleScan({ size, lines }, BUILT);
});

const picture = (...frames) =>
  sharp(Buffer.concat(frames.length > 0 ? frames : [scan.data]), {
    raw: {
      width: scan.width,
      height: scan.height * Math.max(1, frames.length),
      channels: 1,
      ...(frames.length > 0 && { pageHeight: scan.height }),
    },
  });

/** Every pixel is black, and the letters are only in its opacity. */
const onNothing = () =>
  sharp(Buffer.from([...scan.data].flatMap((shade) => [0, 0, 0, 255 - shade])), {
    raw: { width: scan.width, height: scan.height, channels: 4 },
  });

function bmp() {
  const header = Buffer.alloc(54);
  header.write('BM');
  // Where the pixels start, the header's size, the width, the height (top down), 1 plane of 24 bits.
  for (const [index, value] of [54, 40, scan.width, -scan.height, 0x18_0001].entries()) {
    header.writeInt32LE(value, 10 + 4 * index);
  }
  const rows = Array.from({ length: scan.height }, (_, y) =>
    Buffer.alloc(Math.ceil((scan.width * 3) / 4) * 4).map(
      (_, at) => scan.data[y * scan.width + Math.floor(at / 3)],
    ),
  );
  return Buffer.concat([header, ...rows]);
}

const FILES = {
  'image/png': () => picture().png().toBuffer(),
  'image/jpeg': () => picture().jpeg().toBuffer(),
  'image/tiff': () => picture().tiff().toBuffer(),
  'image/webp': () => picture().webp().toBuffer(),
  'image/gif': () => picture().gif().toBuffer(),
  'image/avif': () => picture().avif({ effort: 0 }).toBuffer(),
  'image/bmp': bmp,
  // The same picture, by libheif's `heif-enc`: sharp cannot write HEVC.
  'image/heic': () => readFileSync(join(__dirname, 'fixtures/invoice.heic')),
};

describe.each(Object.entries(FILES))('%s', (type, build) => {
  test('is read', async () => {
    expect(await readText(type, await build())).toEqual([TEXT]);
  });

  test('is corrupt when half is missing', async () => {
    const bytes = await build();

    expect(await readText(type, bytes.subarray(0, bytes.length / 2))).toMatchObject({
      reason: 'corrupt',
    });
  });
});

test.each(['png', 'tiff'])('a %s with a transparent ground is read as on white', async (format) => {
  const bytes = await onNothing().toFormat(format, { compression: 'lzw' }).toBuffer();

  expect(await readText(`image/${format}`, bytes)).toEqual([TEXT]);
});

test('a JPEG is read as its EXIF orientation says, even mirrored', async () => {
  const jpeg = await picture().flop().withMetadata({ orientation: 2 }).jpeg().toBuffer();

  expect(await readText('image/jpeg', jpeg)).toEqual([TEXT]);
});

test('a JPEG in CMYK, without its end mark, is read', async () => {
  const jpeg = await picture().toColourspace('cmyk').jpeg().toBuffer();

  expect(await readText('image/jpeg', jpeg.subarray(0, -2))).toEqual([TEXT]);
});

test.each([
  { compression: 'ccittfax4', bitdepth: 1 },
  { compression: 'jpeg' },
  { compression: 'deflate', tile: true, bigtiff: true },
])('every page of a TIFF is read, in order: %j', async (options) => {
  const blank = Buffer.alloc(scan.data.length, 255);
  const tiff = await picture(blank, scan.data, scan.data.toReversed())
    .toColourspace(options.bitdepth ? 'b-w' : 'srgb')
    .tiff(options)
    .toBuffer();

  expect(await readText('image/tiff', tiff, { OCR_CORES: '2' })).toEqual(['', TEXT, TEXT]);
});

test('a TIFF whose pixels lie past its end is corrupt, not blank', async () => {
  const tiff = await picture()
    .tiff({ compression: 'deflate', tile: true, tileWidth: 1024, tileHeight: 256 })
    .toBuffer();
  const tileOffset = tiff.lastIndexOf(Buffer.from('4401040001000000', 'hex')) + 8;
  tiff.writeUInt32LE(tiff.length, tileOffset);

  expect(await readText('image/tiff', tiff)).toMatchObject({ reason: 'corrupt' });
});

test('a format that ImageMagick knows, but that is not listed, is not decoded', async () => {
  const pgm = Buffer.concat([Buffer.from(`P5 ${scan.width} ${scan.height} 255\n`), scan.data]);

  expect(await readText('image/png', pgm)).toMatchObject({ reason: 'unsupported_type' });
});

test('a photo of 200 megapixels is read', async () => {
  const jpeg = await picture()
    .resize({ width: 4000 })
    .extend({ right: 12_320, bottom: 11_100, background: 'white' })
    .jpeg({ optimiseCoding: false })
    .toBuffer();

  expect(await readText('image/jpeg', jpeg)).toEqual([TEXT]);
});

test("a refusal names the limit and the file's own figure", async () => {
  const tiff = await picture(scan.data, scan.data, scan.data).tiff().toBuffer();
  const pixels = (scan.width * scan.height).toLocaleString('en');
  const tooManyPages = {
    reason: 'too_many_pages',
    detail: 'The file has 3 pages, and the limit is 2.',
  };

  expect(await readText('image/tiff', tiff, { OCR_MAX_PAGES: '2' })).toMatchObject(tooManyPages);
  expect(
    await readText('application/pdf', samplePdf(Array(3).fill({ size })), { OCR_MAX_PAGES: '2' }),
  ).toMatchObject(tooManyPages);
  expect(await readText('image/tiff', tiff, { OCR_MAX_PIXELS: '1000' })).toMatchObject({
    reason: 'too_many_pixels',
    detail: `The file has ${pixels} pixels in one picture, and the limit is 1,000.`,
  });
  expect(await readText('image/tiff', tiff, { OCR_MEMORY_MB: '100' })).toMatchObject({
    reason: 'memory_limit',
    detail: expect.stringMatching(/took at least \d+ MB of memory, and the limit is 100 MB/),
  });
});

test.each([
  ['application/zip', 10, { reason: 'unsupported_type' }],
  [
    'image/png',
    250_000_001,
    {
      reason: 'too_large',
      detail: 'The file has 250,000,001 bytes, and the limit is 250,000,000.',
    },
  ],
])('%s of %i bytes is refused unread', async (contentType, size, refusal) => {
  const file = { contentType, size, open: () => Promise.reject(new Error('It was read.')) };
  const extractor = new Extractor(new Settings({}), BUILT);

  expect(await extractor.extract(file, new AbortController().signal)).toMatchObject(refusal);
});
