import { createCipheriv } from 'node:crypto';
import fc from 'fast-check';
import { Survey, mayHoldFiles } from './survey';
import { packageOf } from './documents/test-files/office';

function outline(...chunks) {
  const survey = new Survey();
  for (const chunk of chunks) survey.add(Buffer.from(chunk));
  return survey.outline();
}
const typeOf = async (bytes) => (await outline(bytes)).contentType;
const noise = (size) =>
  createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16)).update(Buffer.alloc(size));
const prose = Buffer.from('The harbour office ships on Monday.\n'.repeat(10_000));

it.each([
  ['a PDF made only of text', '%PDF-1.4\n1 0 obj', 'application/pdf'],
  ['a JPEG', Buffer.from('ffd8ffe000104a46494600', 'hex'), 'image/jpeg'],
  ['HTML after a comment', '\uFEFF <!-- a -->\n<!DOCTYPE HTML>', 'text/html'],
  ['HTML that starts in its head', '<meta charset="utf-8"><p>Offer', 'text/html'],
  ['UTF-32 text', Buffer.from('fffe00006e0000006f000000', 'hex'), 'text/plain'],
  ['SVG after a declaration', '<?xml version="1.0"?><svg/>', 'image/svg+xml'],
  ['a note that begins like a bitmap', 'BMW invoices;2026\r\n', 'text/plain'],
  ['UTF-16 text', Buffer.from('\uFEFFnotes', 'utf16le'), 'text/plain'],
  ['UTF-16 text with no mark', Buffer.from('notes', 'utf16le'), 'text/plain'],
  ['a list of small 16-bit numbers', Buffer.of(1, 0, 2, 0, 3, 0), 'application/octet-stream'],
  ['Latin-1 text', Buffer.from('café', 'latin1'), 'text/plain'],
  ['text with a stray NUL', 'notes\0 of the meeting', 'text/plain'],
  ['a letter among NULs', 'a\0\0\0', 'application/octet-stream'],
  ['unknown bytes', Buffer.of(7, 0, 1, 2), 'application/octet-stream'],
  [
    'a TIFF whose directory is at its end',
    Buffer.concat([Buffer.from('II*\0\0\0\x10\0'), prose]),
    'image/tiff',
  ],
  [
    'a long log with a stray control character',
    Buffer.concat([prose, Buffer.of(7), prose]),
    'text/plain',
  ],
  [
    'pixels after a long preamble of text',
    Buffer.concat([prose, noise(100_000)]),
    'application/octet-stream',
  ],
  ['an empty file', '', 'application/octet-stream'],
])('%s has its own type', async (_, bytes, type) => {
  expect(await typeOf(bytes)).toBe(type);
});

it.each([
  ['noise', noise(20_000_000)],
  ['prose', prose],
  ['a memo', 'To: all\nSubject: lunch\n\nAt noon.'],
  ['a table that begins like a cpio archive', '070701,070702\n'.repeat(20)],
  ['a JPEG', Buffer.concat([Buffer.from('ffd8ffe000104a46494600', 'hex'), noise(1000)])],
])('%s holds no files, and so needs no sandbox', async (_, bytes) => {
  expect(mayHoldFiles(await outline(bytes))).toBe(false);
});

it('an archive inside a file is noticed wherever the chunks divide it', async () => {
  const file = Buffer.concat([noise(100), packageOf({ letter: 'Dear reader' })]);
  for (let at = 95; at < 140; at++) {
    expect((await outline(file.subarray(0, at), file.subarray(at))).mayEmbedArchive).toBe(true);
  }
});

it('any bytes get a type, and the same outline however they arrive', async () => {
  const start = fc.constantFrom('', 'PK\x03\x04', '<?xml', 'II*\0', prose.subarray(0, 40_950));
  await fc.assert(
    fc.asyncProperty(start, fc.array(fc.uint8Array()), async (first, rest) => {
      const whole = await outline(Buffer.concat([Buffer.from(first), ...rest]));
      expect(whole.contentType).toMatch(/^\w+\/\S+/);
      expect(await outline(first, ...rest)).toEqual(whole);
    }),
    { seed: 1 },
  );
});
