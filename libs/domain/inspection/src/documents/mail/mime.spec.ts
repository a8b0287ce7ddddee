import { emailWith } from '../test-files';
import { Scratch } from '../test-files/scratch';

const scratch = new Scratch();
afterAll(() => scratch.remove());

const body = Buffer.from('See the attachments.');
const binary = Buffer.from(Array.from({ length: 200_000 }, (_, index) => index % 251));
const email = emailWith({ 'a.bin': binary }).toString();
const single = (headers, content) =>
  `From: a@example.com\nMIME-Version: 1.0\n${headers}\n\n${content}`;

it('each part of an email is unpacked', async () => {
  const { outcome, parts } = await scratch.unpack(emailWith({ a: binary, b: Buffer.from('b') }));
  expect(outcome).toBe('unpacked');
  expect(parts.map((part) => part.toString('hex'))).toEqual(
    [body, binary, Buffer.from('b')].map((part) => part.toString('hex')),
  );
});

it('each message of an mbox is unpacked', async () => {
  const message = (text) =>
    `From a Mon Jan  1 00:00:00 2024\n${emailWith({ a: Buffer.from(text) })}\n`;
  const { parts } = await scratch.unpack(message('first') + message('second'));
  expect(parts.map(String)).toEqual([`${body}`, 'first', `${body}`, 'second']);
});

it.each([
  ['a forwarded message', single('Content-Type: message/rfc822', emailWith()), `${emailWith()}`],
  [
    'quoted-printable',
    single('Content-Transfer-Encoding: quoted-printable', 'in=\n=6Eer'),
    'inner',
  ],
  ['a uuencoded file', single('Subject: a', 'Here:\nbegin 644 a\n%:6YN97(`\n`\nend\n'), 'inner'],
  [
    'a file in winmail.dat',
    '\x78\x9f\x3e\x22\0\0\x02\x0f\x80\x06\0\x05\0\0\0inner\x1c\x02',
    'inner',
  ],
])('%s is unpacked', async (_, file, inner) => {
  const { outcome, parts } = await scratch.unpack(file);
  expect(outcome).toBe('unpacked');
  expect(String(parts.at(-1))).toBe(inner);
});

it.each([
  ['an attachment that is cut short', email.slice(0, -100), 'unreadable'],
  ['an unknown encoding', email.replace('base64', 'x-yenc'), 'unreadable'],
  ['a boundary that matches no line', email.replace('"part"', '"other"'), 'unreadable'],
  ['one piece of a message', single('Content-Type: message/partial; number=1', 'a'), 'unreadable'],
  [
    'S/MIME encryption',
    single('Content-Type: application/pkcs7-mime; smime-type=enveloped-data', 'a'),
    'encrypted',
  ],
  ['only its headers, as in a bounce', email.slice(0, email.indexOf('--part')), 'unpacked'],
])('an email with %s says so', async (_, file, outcome) => {
  expect((await scratch.unpack(file)).outcome).toBe(outcome);
});
