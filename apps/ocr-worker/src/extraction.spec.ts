import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { Extractor } from '@mailroom/extraction';
import { samplePdf, sampleScan } from '@mailroom/extraction/samples';
import { ConfigurationError, Settings } from '@mailroom/runtime';
import { encryptedPdf, zip } from '@mailroom/scanning';
import sharp from 'sharp';

const [PDF, PNG, JPEG, TIFF] = ['application/pdf', 'image/png', 'image/jpeg', 'image/tiff'];
const DOCX = 'application/vnd.openxmlformats-officedocument.wordprocessingml.document';
const size = [170, 50] as const;
const lines = ['Invoice 4821 is due', 'on the first of March'];
const TEXT = lines.join('\n');

// The built program, far from the checkout and its node_modules.
const folder = mkdtempSync(join(tmpdir(), 'mailroom-extraction-'));
let scan;
beforeAll(async () => {
  cpSync(join(__dirname, '../../../dist/apps/ocr-worker/sandbox'), folder, { recursive: true });
  scan = await sampleScan({ size, lines }, folder);
});
afterAll(() => rmSync(folder, { recursive: true }));

async function extract(contentType, bytes, settings = {}) {
  const file = { contentType, size: bytes.length, open: async () => Readable.from([bytes]) };
  const extractor = new Extractor(new Settings(settings), folder);
  const extraction = await extractor.extract(file, new AbortController().signal);
  return extraction.status === 'refused' ? extraction.reason : extraction.pages;
}

const pages = (source, ...texts) => texts.map((text, at) => ({ number: at + 1, text, source }));
const picture = (...frames) =>
  sharp(Buffer.concat(frames.length > 0 ? frames : [scan.data]), {
    raw: {
      width: scan.width,
      height: scan.height * Math.max(1, frames.length),
      channels: 1,
      ...(frames.length > 0 && { pageHeight: scan.height }),
    },
  });
const half = (bytes) => bytes.subarray(0, bytes.length / 2);
const part = (xml) => Buffer.from(`<w:part xmlns:w="urn:w" xmlns:mc="urn:mc">${xml}</w:part>`);
const paragraph = (text) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`;

test.each([90, 180, 270])('a scan turned by %i degrees comes out right', async (degrees) => {
  const png = await picture().rotate(degrees).png().toBuffer();

  expect(await extract(PNG, png)).toEqual(pages('ocr', TEXT));
});

test('a JPEG is read as its EXIF orientation says, even mirrored', async () => {
  const jpeg = await picture().flop().withMetadata({ orientation: 2 }).jpeg().toBuffer();

  expect(await extract(JPEG, jpeg)).toEqual(pages('ocr', TEXT));
});

test.each([
  { compression: 'ccittfax4', bitdepth: 1 },
  { compression: 'jpeg' },
  { compression: 'deflate', tile: true },
])('every page of a TIFF is read, in order: %j', async (options) => {
  const blank = Buffer.alloc(scan.data.length, 255);
  const frames = picture(blank, scan.data, scan.data.toReversed());
  const tiff = await frames
    .toColourspace(options.bitdepth ? 'b-w' : 'srgb')
    .tiff(options)
    .toBuffer();

  expect(await extract(TIFF, tiff)).toEqual(pages('ocr', '', TEXT, TEXT));
});

test('a DOCX gives what its reader sees, divided at page breaks', async () => {
  const body = `
    <w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>Caf</w:t></w:r><w:r><w:t>é &amp; co</w:t>
      <w:tab/><w:t>9</w:t><w:br/><w:t>next</w:t></w:r><w:del><w:r><w:t>gone</w:t></w:r></w:del></w:p>
    <mc:Choice>${paragraph('box')}</mc:Choice><mc:Fallback>${paragraph('box')}</mc:Fallback>
    <w:p><w:r><w:br w:type="page"/></w:r></w:p>${paragraph('second')}`;
  const docx = zip({
    'word/footer1.xml': part(paragraph('foot')),
    'word/document.xml': part(body),
    'word/header1.xml': part(paragraph('head')),
  });

  expect(await extract(DOCX, docx)).toEqual(
    pages('embedded', 'head\nCafé & co\t9\nnext\nbox', 'second\nfoot'),
  );
});

const NOTE = '“Café” €5\r\nend\r\n';
test.each([
  ['UTF-8', Buffer.from(NOTE)],
  ['UTF-8 with a mark', Buffer.from(`\ufeff${NOTE}`)],
  ['UTF-8, decomposed and with NULs', Buffer.from(`${NOTE.normalize('NFD')}\0\0`)],
  ['UTF-8 with terminal colours', Buffer.from(`\x1b[1;32m${NOTE}\x1b[0m`)],
  ['UTF-16LE', Buffer.from(`\ufeff${NOTE}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\ufeff${NOTE}`, 'utf16le').swap16()],
  ['UTF-16LE with no mark', Buffer.from(NOTE, 'utf16le')],
  ['UTF-16BE with no mark', Buffer.from(NOTE, 'utf16le').swap16()],
  ['Windows-1252', Buffer.from('\x93Caf\xe9\x94 \x805\r\nend\r\n', 'latin1')],
])('plain text in %s gives the same text', async (_, bytes) => {
  expect(await extract('text/plain', bytes)).toEqual(pages('embedded', '“Café” €5\nend'));
});

test('combining marks are put in order thirty at a time, so no run of them stalls the worker', async () => {
  const thirty = '\u0316'.repeat(15) + '\u0301'.repeat(15);

  expect(await extract('text/plain', Buffer.from(`x${'\u0301\u0316'.repeat(45)}`))).toEqual(
    pages('embedded', `x${[thirty, thirty, thirty].join('\u034f')}`),
  );
});

test.each([
  ['application/zip', 10, 'unsupported_type'],
  [PDF, 100_000_001, 'too_large'],
  ['text/plain', 10_000_001, 'text_too_large'],
])('%s of %i bytes is refused unread', async (contentType, bytes, reason) => {
  const file = { contentType, size: bytes, open: () => Promise.reject(new Error('It was read.')) };

  const extraction = new Extractor(new Settings({}), folder).extract(
    file,
    new AbortController().signal,
  );

  expect(await extraction).toEqual({ status: 'refused', reason });
});

test('an encrypted file is refused as such', async () => {
  expect(await extract(PDF, encryptedPdf())).toBe('encrypted');
});

test.each([
  [PDF, () => samplePdf([{ size, scan }])],
  [PNG, () => picture().png().toBuffer()],
  [TIFF, () => picture().tiff().toBuffer()],
  [DOCX, () => zip({ 'word/document.xml': part(paragraph(TEXT)) })],
])('half of a %s is refused as corrupt', async (contentType, build) => {
  expect(await extract(contentType, half(await build()))).toBe('corrupt');
});

test('a TIFF whose pixels lie past its end is corrupt, not blank', async () => {
  const tiff = await picture()
    .tiff({ compression: 'deflate', tile: true, tileWidth: 1024, tileHeight: 256 })
    .toBuffer();
  const tileOffset = tiff.lastIndexOf(Buffer.from('4401040001000000', 'hex')) + 8;
  tiff.writeUInt32LE(tiff.length, tileOffset);

  expect(await extract(TIFF, tiff)).toBe('corrupt');
});

test('too many pages or pixels are refused', async () => {
  const tiff = await picture(scan.data, scan.data).tiff().toBuffer();
  const [onePage, fewPixels] = [{ OCR_MAX_PAGES: '1' }, { OCR_MAX_PIXELS: '1000' }];

  expect(await extract(PDF, samplePdf([{ size }, { size }]), onePage)).toBe('too_many_pages');
  expect(await extract(TIFF, tiff, onePage)).toBe('too_many_pages');
  expect(await extract(TIFF, tiff, fewPixels)).toBe('too_many_pixels');
  expect(await extract(PNG, await picture().png().toBuffer(), fewPixels)).toBe('too_many_pixels');
});

describe('languages', () => {
  const extra = mkdtempSync(join(tmpdir(), 'mailroom-languages-'));
  afterAll(() => rmSync(extra, { recursive: true }));
  const only = (language) => ({ OCR_LANGUAGES: language, OCR_LANGUAGE_DIR: extra });

  test('one that is missing is refused at startup, by name', () => {
    const start = () => new Extractor(new Settings(only('eng+deu')), folder);

    expect(start).toThrow(ConfigurationError);
    expect(start).toThrow('no deu.traineddata');
  });

  test("one from the operator's folder is used, and its damage is not blamed on the file", async () => {
    cpSync(join(folder, 'eng.traineddata.gz'), join(extra, 'good.traineddata.gz'));
    writeFileSync(join(extra, 'bad.traineddata'), 'damaged');
    const png = await picture().png().toBuffer();

    expect(await extract(PNG, png, only('good'))).toEqual(pages('ocr', TEXT));
    await expect(extract(PNG, png, only('bad'))).rejects.toThrow('did not start');
  });
});
