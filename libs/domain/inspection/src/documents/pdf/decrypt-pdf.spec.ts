import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { docxWith, pdfWith } from '../test-files';
import { deflated } from '../test-files/pdf';
import { Scratch } from '../test-files/scratch';
import { decryptPdf, isEncryptedPdf } from './decrypt-pdf';

const scratch = new Scratch();
afterAll(() => scratch.remove());

async function decrypted(file) {
  const original = scratch.save(file);
  const copy = scratch.newPath();
  expect(await isEncryptedPdf(original)).toBe(true);
  expect(await decryptPdf(original, copy)).toBe(true);
  expect(await isEncryptedPdf(copy)).toBe(false);
  return readFileSync(copy);
}

it.each([
  'rc4-40',
  'rc4-128',
  'rc4-crypt-filter',
  'aes-128-clear-metadata',
  'aes-256-r5',
  'aes-256-r6',
])('a file that qpdf encrypted with %s is decrypted, strings and streams alike', async (name) => {
  const copy = await decrypted(readFileSync(join(__dirname, '../test-files/qpdf', `${name}.pdf`)));
  expect(copy.includes('(attachment)')).toBe(true);
  expect(await scratch.unpack(copy)).toEqual({
    outcome: 'unpacked',
    parts: [Buffer.from('inner file')],
  });
});

it('the copy of a harmless file is whole, and inert', async () => {
  expect(await scratch.examine(await decrypted(pdfWith({ password: '' })))).toBe('inert');
});

const locked = (...objects) => pdfWith({ password: '', objects }).toString('latin1');
const archive = docxWith().toString('latin1');

it.each([
  ['a stream that nothing names', locked(deflated(docxWith()))],
  ['a stream that an update replaced', `${locked(deflated(docxWith()))}5 0 obj null endobj`],
  [
    'a stream under the Identity filter',
    locked({ ...deflated(docxWith()), entries: '/Filter[/Crypt/FlateDecode]' }),
  ],
  [
    'a stream that was never encrypted',
    `${locked()}9 0 obj<<>>stream\n${archive}\nendstream endobj`,
  ],
  ['bytes after the end', locked() + archive],
])('the copy keeps %s', async (_, file) => {
  const { parts } = await scratch.unpack(await decrypted(file));
  expect(parts.map((part) => part.toString('latin1').trim())).toEqual([archive]);
});

it.each([
  ['is not encrypted', pdfWith()],
  ['needs a password', pdfWith({ password: 'secret' })],
  ['names two keys', `${pdfWith({ password: 'secret' }).toString('latin1')}${locked()}`],
])('there is no copy of a file that %s', async (_, file) => {
  const copy = scratch.newPath();
  expect(await decryptPdf(scratch.save(file), copy)).toBe(false);
  expect(existsSync(copy)).toBe(false);
});
