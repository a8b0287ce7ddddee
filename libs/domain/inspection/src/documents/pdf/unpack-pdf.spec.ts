import { createCipheriv } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import { docxWith, pdfWith } from '../test-files';
import { deflated } from '../test-files/pdf';
import { Scratch } from '../test-files/scratch';

const scratch = new Scratch();
afterAll(() => scratch.remove());

const inner = Buffer.from('inner file');
const hex = (digits) => Buffer.from(digits, 'hex');
const attached = (entries, data) =>
  pdfWith({ objects: ['<</EF<</F 6 0 R>>>>', { entries, data: Buffer.from(data) }] });
const predicted = (parameters, rows) =>
  attached(`/Filter/FlateDecode/DecodeParms<<${parameters}>>`, deflateSync(hex(rows)));

it.each([
  ['deflated', pdfWith({ attachment: inner }), inner],
  ['encrypted with no password', pdfWith({ attachment: inner, password: '' }), inner],
  ['with no type', attached('', inner), inner],
  [
    'under two filters',
    attached('/Filter[/AHx/Fl]', `${deflateSync(inner).toString('hex')}>`),
    inner,
  ],
  ['in ASCII85', attached('/Filter/ASCII85Decode', '9jqo^\nz9jn~>'), Buffer.from('Man \0\0\0\0Ma')],
  ['in runs', attached('/Filter/RunLengthDecode', hex('016162fe6380')), Buffer.from('abccc')],
  // The example of ISO 32000, section 7.4.4.2.
  ['in LZW', attached('/Filter/LZWDecode', hex('800b6050220c0c8501')), Buffer.from('-----A---B')],
  [
    'with PNG predictors',
    predicted('/Predictor 12/Columns 2', '010101020101030101040101'),
    hex('0102020302030304'),
  ],
  ['with the TIFF predictor', predicted('/Predictor 2/Columns 3', '010101'), hex('010203')],
  [
    'with a wrong length',
    pdfWith({ attachment: inner })
      .toString('latin1')
      .replace(/Length \d+/g, 'Length 1'),
    inner,
  ],
  ['that nothing names', pdfWith({ objects: [deflated(docxWith())] }), docxWith()],
  [
    'that is a stored, locked PDF',
    attached('/Type/EmbeddedFile', pdfWith({ password: 'a' })),
    pdfWith({ password: 'a' }),
  ],
])('an attachment %s is unpacked', async (_, file, part) => {
  expect(await scratch.unpack(file)).toEqual({ outcome: 'unpacked', parts: [part] });
});

it('an attachment of many chunks is unpacked whole', async () => {
  const attachment = createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16)).update(
    Buffer.alloc(300_001),
  );
  const { parts } = await scratch.unpack(pdfWith({ attachment, password: '' }));
  expect(parts.map((part) => part.equals(attachment))).toEqual([true]);
});

const whole = pdfWith({ attachment: inner });

it.each([
  ['an unknown filter', attached('/Filter/JBIG2Decode', inner), 'unreadable'],
  ['two filters to choose from', attached('/Filter/AHx/Filter/A85', '61>'), 'unreadable'],
  [
    'an attachment that is cut short',
    attached('/Filter/Fl', deflateSync(inner).subarray(0, 6)),
    'unreadable',
  ],
  [
    'its end inside an attachment',
    whole.subarray(0, whole.lastIndexOf('endstream') - 8),
    'unreadable',
  ],
  ['its end before an attachment', whole.subarray(0, whole.indexOf('stream') + 12), 'unreadable'],
  [
    'a broken object stream',
    pdfWith({ objects: [{ entries: '/N 1/First 4/Filter/Fl', data: inner }] }),
    'unreadable',
  ],
  ['a password', pdfWith({ password: 'secret' }), 'encrypted'],
])('a PDF with %s says so', async (_, file, outcome) => {
  expect((await scratch.unpack(file)).outcome).toBe(outcome);
});

it('a PDF with no sign of a file has no parts, wherever it is cut', async () => {
  const file = pdfWith();
  for (let length = 9; length <= file.length; length += 23) {
    expect(await scratch.unpack(file.subarray(0, length))).toEqual({
      outcome: 'unpacked',
      parts: [],
    });
  }
});
