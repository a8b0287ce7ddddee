import { createCipheriv } from 'node:crypto';
import { crc32, deflateRawSync } from 'node:zlib';
import { zip } from '@mailroom/scanning';
import fc from 'fast-check';
import { MeasuredContent } from './measured-content';

const DOCX = 'application/vnd.openxmlformats-officedocument.wordprocessingml.document';
const XLSX = 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet';

const xml = Buffer.from('<?xml version="1.0"?><part/>');
const types = (type) => ({
  '[Content_Types].xml': Buffer.from(`<Types><Override ContentType="${type}.main+xml"/></Types>`),
});
const photo = (size) =>
  createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16)).update(Buffer.alloc(size));
const parts = (folder, main, photoSize) => ({
  '_rels/.rels': xml,
  'docProps/core.xml': xml,
  [`${folder}/_rels/${main}.xml.rels`]: xml,
  [`${folder}/${main}.xml`]: xml,
  [`${folder}/media/image1.png`]: photo(photoSize),
});

/** Members as LibreOffice streams them: each one's sizes follow its data. */
function streamed(members) {
  return Buffer.concat(
    Object.entries(members).flatMap(([name, content]) => {
      const [header, sizes, data] = [Buffer.alloc(30), Buffer.alloc(16), deflateRawSync(content)];
      header.write('504b0304140008080800', 'hex');
      header.writeUInt16LE(name.length, 26);
      [0x08074b50, crc32(content), data.length, content.length].forEach((value, index) =>
        sizes.writeUInt32LE(value, index * 4),
      );
      return [header, Buffer.from(name), data, sizes];
    }),
  );
}

async function measure(...chunks) {
  const content = new MeasuredContent(chunks.map((chunk) => Buffer.from(chunk)));
  await content.discard();
  return content.measurements();
}
const typeOf = async (bytes) => (await measure(bytes)).contentType;

describe.each([100, 1_000_000])('with a photo of %i bytes', (size) => {
  const word = parts('word', 'document', size);

  it('a DOCX is known as Word saves it, with its types first', async () => {
    expect(await typeOf(zip({ ...types(DOCX), ...word }))).toBe(DOCX);
  });

  it('a DOCX or XLSX is known as LibreOffice saves it, with its types last', async () => {
    expect(await typeOf(zip({ ...word, ...types(DOCX) }))).toBe(DOCX);
    expect(await typeOf(streamed({ ...word, ...types(DOCX) }))).toBe(DOCX);
    expect(await typeOf(streamed({ ...parts('xl', 'workbook', size), ...types(XLSX) }))).toBe(XLSX);
  });

  it('an archive that holds a DOCX, or a folder named word, is only an archive', async () => {
    const docx = zip({ ...word, ...types(DOCX) });
    expect(await typeOf(zip({ 'plan.docx': docx }))).toBe('application/zip');
    expect(await typeOf(streamed({ 'word/cat.png': photo(size) }))).toBe('application/zip');
  });
});

it.each([
  ['a PDF made only of text', '%PDF-1.4\n1 0 obj', 'application/pdf'],
  ['a JPEG', Buffer.from('ffd8ffe000104a46494600', 'hex'), 'image/jpeg'],
  ['HTML after a comment', '\uFEFF <!-- a -->\n<!DOCTYPE HTML>', 'text/html'],
  ['SVG after a declaration', '<?xml version="1.0"?><svg/>', 'image/svg+xml'],
  ['a note that begins like a bitmap', 'BMW invoices;2026\r\n', 'text/plain'],
  ['UTF-16 text', Buffer.from('\uFEFFnotes', 'utf16le'), 'text/plain'],
  ['UTF-16 text with no mark', Buffer.from('notes', 'utf16le'), 'text/plain'],
  ['a list of small 16-bit numbers', Buffer.of(1, 0, 2, 0, 3, 0), 'application/octet-stream'],
  ['Latin-1 text', Buffer.from('café', 'latin1'), 'text/plain'],
  ['text with a stray NUL', 'notes\0 of the meeting', 'text/plain'],
  ['a letter among NULs', 'a\0\0\0', 'application/octet-stream'],
  ['unknown bytes', Buffer.of(7, 0, 1, 2), 'application/octet-stream'],
  ['an empty file', '', 'application/octet-stream'],
])('%s has its own type', async (_, bytes, type) => {
  expect(await typeOf(bytes)).toBe(type);
});

it('any bytes get a type, and the same measurements however they arrive', async () => {
  const start = fc.constantFrom('', 'PK\x03\x04', '<?xml', 'II*\0');
  await fc.assert(
    fc.asyncProperty(start, fc.array(fc.uint8Array()), async (first, rest) => {
      const whole = await measure(Buffer.concat([Buffer.from(first), ...rest]));
      expect(whole.contentType).toMatch(/^\w+\/\S+/);
      expect(await measure(first, ...rest)).toEqual(whole);
    }),
    { seed: 1 },
  );
});
