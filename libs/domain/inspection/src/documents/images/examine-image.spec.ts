import { docxWith } from '../test-files';
import { PICTURES, box, png } from '../test-files/pictures';
import { Scratch } from '../test-files/scratch';

const scratch = new Scratch();
afterAll(() => scratch.remove());

const examine = (...parts) =>
  scratch.examine(Buffer.concat(parts.map((part) => Buffer.from(part, 'latin1'))), 'image/any');

describe.each(Object.entries(PICTURES))('a %s', (_, picture) => {
  it('is inert, with padding or without', async () => {
    expect(await examine(picture)).toBe('inert');
    expect(await examine(picture, '\0\0\0\0\r\n')).toBe('inert');
  });

  it('is not cleared with something after it', async () => {
    expect(await examine(picture, docxWith())).toBe('unknown');
    expect(await examine(picture, '\0\0<?php ?>')).toBe('unknown');
  });

  it('is not cleared when cut short', async () => {
    expect(await examine(picture.subarray(0, -3))).toBe('unknown');
  });
});

function samsungTrailer(data) {
  const long = (value) => Buffer.from(Uint32Array.of(value).buffer).toString('latin1');
  const block = `\0\0\x01\x0a${long(4)}Note${data}`;
  const directory = `SEFH${long(107)}${long(1)}\0\0\x01\x0a${long(block.length).repeat(2)}`;
  return `${block}${directory}${long(directory.length)}SEFT`;
}
const clip = (brands) => [box('ftyp', brands), box('mdat', 'frames'), box('moov', '')];

it.each([
  ['two stray bytes', ['\xec\xff']],
  ['a gain map', [PICTURES.jpeg]],
  ['padding and two previews', ['\0\0\xff\xff', PICTURES.jpeg, PICTURES.jpeg]],
  ['a clip', clip('mp42\0\0\0\0isommp42')],
  ['a clip whose first length reads as a space', clip('isom\0\0\0\0isomiso2avc1mp41')],
  ["Samsung's notes", [samsungTrailer('1700000000')]],
])('a photo is inert with %s after it, and no more', async (_, trailer) => {
  expect(await examine(PICTURES.jpeg, ...trailer)).toBe('inert');
  expect(await examine(PICTURES.jpeg, ...trailer, 'payload')).toBe('unknown');
  expect(await examine(PICTURES.jpeg, 'payload', ...trailer)).toBe('unknown');
});

it('a file does not pass for a note', async () => {
  expect(await examine(png(Buffer.from('A note')))).toBe('inert');
  expect(await examine(png(docxWith()))).toBe('unknown');
  expect(await examine(PICTURES.jpeg, samsungTrailer('PK\x03\x04'))).toBe('unknown');
});
