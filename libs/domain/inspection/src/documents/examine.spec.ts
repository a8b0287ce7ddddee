import fc from 'fast-check';
import { docxWith, emailWith, pdfWith } from './test-files';
import { compoundFileWith } from './test-files/compound-file';
import { PICTURES } from './test-files/pictures';
import { Scratch } from './test-files/scratch';

const scratch = new Scratch();
afterAll(() => scratch.remove());

const svg = (content) => `<svg xmlns="http://www.w3.org/2000/svg">${content}</svg>`;

it.each([
  ['a Windows program', 'MZ', 'application/x-msdownload'],
  ['a shortcut', 'L', 'application/x.ms.shortcut'],
  ['a shell script', '#!/bin/sh\n', 'text/plain'],
  ['a page with a script', '<p><SCRIPT>a()</SCRIPT>', 'text/html'],
  ['a page with a handler', '<img title=">"/onerror=a()>', 'text/html'],
  ['a page with a disguised address', '<a href=" jav&#x09;ascript&colon;a()">', 'text/html'],
  ['a page with a frame in a template', '<template><iframe></iframe></template>', 'text/html'],
  [
    'a page that leaves at once',
    '<meta http-equiv=Refresh content="0;url=//example.com">',
    'text/html',
  ],
  ['a page in UTF-16', Buffer.from('\uFEFF<script>a()</script>', 'utf16le'), 'text/html'],
  [
    'a drawing with a script',
    svg('<s:script xmlns:s="http://www.w3.org/2000/svg"/>'),
    'image/svg+xml',
  ],
  ['a drawing that animates a link', svg('<animate values="a;javascript:a()"/>'), 'image/svg+xml'],
  ['a broken drawing with a handler', '<svg onload=a()>', 'image/svg+xml'],
  [
    'XML that holds a page',
    '<a><script xmlns="http://www.w3.org/1999/xhtml"/></a>',
    'application/xml',
  ],
])('%s is active', async (_, content, type) => {
  expect(await scratch.examine(content, type)).toBe('active');
});

it.each([
  ['a page that speaks of scripts', '<p>javascript: onload=a <!-- <script> -->', 'text/html'],
  ['a drawing', svg('<a href="https://example.com"><path/></a>'), 'image/svg+xml'],
  ['data with an element named object', '<order><object/></order>', 'application/xml'],
  ['a format that is not read', 'ID3', 'audio/mpeg'],
])('%s is neither active nor cleared', async (_, content, type) => {
  expect(await scratch.examine(content, type)).toBe('unknown');
});

it.each([
  ['PDF', pdfWith({ attachment: Buffer.from('inner') })],
  ['encrypted PDF', pdfWith({ password: '' })],
  ['DOCX', docxWith()],
  ['XLS', compoundFileWith({ Workbook: Buffer.alloc(4096) })],
  ['email', emailWith({ inner: Buffer.from('inner') })],
  ...Object.entries(PICTURES),
])('a damaged %s gets an answer, and not an error', async (name, file) => {
  const changes = fc.array(fc.tuple(fc.nat(file.length - 1), fc.nat(255)), { maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(changes, async (pairs) => {
      const damaged = Buffer.from(file);
      for (const [at, byte] of pairs) damaged[at] = byte;
      const type = name in PICTURES ? `image/${name}` : undefined;
      expect(await scratch.examine(damaged, type)).toMatch(/^(inert|active|unknown)$/);
      expect((await scratch.unpack(damaged)).outcome).toMatch(/^(unpacked|encrypted|unreadable)$/);
    }),
    { seed: 1, numRuns: 25 },
  );
});
