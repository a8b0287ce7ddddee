import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { Extractor } from '@mailroom/extraction';
import { samplePdf, sampleScan } from '@mailroom/extraction/samples';
import { Settings } from '@mailroom/runtime';
import { encryptedPdf } from '@mailroom/scanning';

const PDF = 'application/pdf';
const size = [170, 50] as const;
const lines = ['Invoice 4821 is due', 'on the first of March'];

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

test('combining marks are put in order thirty at a time, so no run of them stalls the worker', async () => {
  const thirty = '\u0316'.repeat(15) + '\u0301'.repeat(15);

  expect(await extract('text/plain', Buffer.from(`x${'\u0301\u0316'.repeat(45)}`))).toEqual(
    pages('embedded', `x${[thirty, thirty, thirty].join('\u034f')}`),
  );
});

test('an encrypted file is refused as such', async () => {
  expect(await extract(PDF, encryptedPdf())).toBe('encrypted');
});

test('half of a PDF is refused as corrupt', async () => {
  expect(await extract(PDF, half(samplePdf([{ size, scan }])))).toBe('corrupt');
});
