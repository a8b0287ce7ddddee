import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { Extractor } from '@mailroom/extraction';
import { samplePdf, sampleScan } from '@mailroom/extraction/samples';
import { Settings } from '@mailroom/runtime';
import { encryptedPdf, zip } from '@mailroom/scanning';

const PDF = 'application/pdf';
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
const half = (bytes) => bytes.subarray(0, bytes.length / 2);
const part = (xml) => Buffer.from(`<w:part xmlns:w="urn:w" xmlns:mc="urn:mc">${xml}</w:part>`);
const paragraph = (text) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`;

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

test('an encrypted file is refused as such', async () => {
  expect(await extract(PDF, encryptedPdf())).toBe('encrypted');
});

test.each([
  [PDF, () => samplePdf([{ size, scan }])],
  [DOCX, () => zip({ 'word/document.xml': part(paragraph(TEXT)) })],
])('half of a %s is refused as corrupt', async (contentType, build) => {
  expect(await extract(contentType, half(await build()))).toBe('corrupt');
});
