import { compoundFileWith } from '../test-files/compound-file';
import { Scratch } from '../test-files/scratch';

const scratch = new Scratch();
afterAll(() => scratch.remove());

const hex = (digits) => Buffer.from(digits, 'hex');
const sheet = (kind) => hex(`850006000000000000${kind}`);
const none = Buffer.of();

it.each([
  ['a DOC', { WordDocument: Buffer.from('\x13 PAGE \x15') }, 'unknown'],
  ['a DOC with macros', { WordDocument: none, Macros: none }, 'active'],
  ['a DOC with a packaged file', { WordDocument: none, '\x01Ole10Native': none }, 'active'],
  [
    'a DOC with a DDE field',
    { WordDocument: Buffer.from('\x13 DDEAUTO cmd', 'utf16le') },
    'active',
  ],
  ['an XLS', { Workbook: sheet('00') }, 'unknown'],
  ['an XLS with a macro sheet', { Workbook: sheet('01') }, 'active'],
  ['a PPT with an object', { 'PowerPoint Document': hex('1000111000000000') }, 'active'],
])('%s is never cleared', async (_, streams, activity) => {
  expect(await scratch.examine(compoundFileWith(streams))).toBe(activity);
});

it('an installer is active', async () => {
  const installer = compoundFileWith({}, '84100c0000000000c000000000000046');
  expect(await scratch.examine(installer)).toBe('active');
});
