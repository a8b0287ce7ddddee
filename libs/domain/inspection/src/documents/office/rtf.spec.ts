import { Scratch } from '../test-files/scratch';

const scratch = new Scratch();
afterAll(() => scratch.remove());

const counted = (text) => Buffer.from(Uint32Array.of(text.length).buffer).toString('latin1') + text;
const object = (name, native) =>
  `\x01\x05\0\0\x02\0\0\0${counted(`${name}\0`)}${counted('')}${counted('')}${counted(native)}`;
const hex = (text) => Buffer.from(text, 'latin1').toString('hex');
const rtf = (data) => `{\\rtf1{\\object\\objemb{\\*\\objdata ${data}}}}`;
const sheet = object('Excel.Sheet.8', 'inner');
const packaged = object('Package', `\x02\0a\0a\0\0\0\x03\0${counted('a\0')}${counted('inner')}`);

it.each([
  ['text', '{\\rtf1 An \\\\object {\\field{\\*\\fldinst PAGE}}}', 'unknown'],
  ['an object', rtf(''), 'active'],
  ['a DDE field', "{\\rtf1{\\field{\\*\\fldinst {D}{\\'44E cmd}}}}", 'active'],
  ['a remote template', '{\\rtf1{\\*\\template https://example.com/a.dot}}', 'active'],
])('RTF with %s is never cleared', async (_, file, activity) => {
  expect(await scratch.examine(file)).toBe(activity);
});

it.each([
  ['in hex', hex(sheet)],
  ['among line breaks and groups', hex(sheet).replace(/.{7}/g, '$&\r\n{\\*\\note ab}')],
  ['in binary', `\\bin${sheet.length} ${sheet}`],
  ['in a package', hex(packaged)],
])('an object %s is unpacked', async (_, data) => {
  expect(await scratch.unpack(rtf(data))).toEqual({
    outcome: 'unpacked',
    parts: [Buffer.from('inner')],
  });
});

it.each([
  ['is cut short', hex(sheet).slice(0, -4)],
  ['has no known header', hex('some other bytes')],
])('an object that %s is unreadable', async (_, data) => {
  expect((await scratch.unpack(rtf(data))).outcome).toBe('unreadable');
});
