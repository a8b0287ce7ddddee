import { decodeAs } from '@mailroom/inspection/encoding';
import { Bytes } from '@mailroom/inspection/parsers/bytes';
import { Refusal } from '@mailroom/sandbox/child';

// Where the file's header says that each structure lies in the table stream (MS-DOC 2.5.6).
const CHARACTER_FORMATS = 0xfa;
const PARAGRAPH_FORMATS = 0x102;
const PIECES = 0x1a2;

const PAGE_BYTES = 512;
const IS_NARROW = 0x40000000;
const DELETED = 0x0800;
const PAGE_BREAK_BEFORE = 0x2407;
// By the top three bits of a property's code. One with 0 here states its own length.
const OPERAND_BYTES = [1, 1, 2, 4, 2, 2, 0, 3];

/** In place of a carriage return, it ends a paragraph that starts a page. Word has no use for it. */
export const ENDS_FIRST_ON_PAGE = '\x10';

export function structureAt(field: number, main: Buffer, table: Buffer): Buffer {
  const length = main.readUInt32LE(field + 4);
  return length === 0 ? Buffer.alloc(0) : Bytes.of(table).exactly(main.readUInt32LE(field), length);
}

/** Every character in order. Each that a tracked change deleted is a NUL, so that positions hold. */
export function charactersOf(main: Buffer, table: Buffer): string {
  const content = Buffer.from(main);
  for (const [, end] of rangesWith(PAGE_BREAK_BEFORE, PARAGRAPH_FORMATS, main, table)) {
    const mark = content[end - 1] === 0 ? end - 2 : end - 1;
    if (content[mark] === 0x0d) content.write(ENDS_FIRST_ON_PAGE, mark);
  }
  for (const [start, end] of rangesWith(DELETED, CHARACTER_FORMATS, main, table)) {
    content.fill(0, start, end);
  }

  let list = structureAt(PIECES, main, table);
  while (list[0] === 1) list = list.subarray(3 + list.readUInt16LE(1));
  const count = (list.readUInt32LE(1) - 4) / 12;
  const position = (index: number): number => list.readUInt32LE(5 + 4 * index);
  // Pieces that overlap could make any amount of text.
  if (position(count) > main.length) throw new Refusal('corrupt');

  const bytes = Bytes.of(content);
  let text = '';
  for (let index = 0; index < count; index++) {
    const length = position(index + 1) - position(index);
    if (length < 0) throw new Refusal('corrupt');
    const start = list.readUInt32LE(5 + 4 * (count + 1) + 8 * index + 2);
    text +=
      start & IS_NARROW
        ? decodeAs(bytes.exactly((start - IS_NARROW) / 2, length), 'cp1252')
        : bytes.exactly(start, 2 * length).toString('utf16le');
  }
  return text;
}

/** The stretches of the main stream, in order, whose format has a property switched on. */
function* rangesWith(
  property: number,
  list: typeof CHARACTER_FORMATS | typeof PARAGRAPH_FORMATS,
  main: Buffer,
  table: Buffer,
): Generator<[start: number, end: number]> {
  const pages = structureAt(list, main, table);
  const entryBytes = list === PARAGRAPH_FORMATS ? 13 : 1;
  let done = 0;
  for (let at = pages.length / 2 + 2; at + 4 <= pages.length; at += 4) {
    const page = Bytes.of(main).exactly(pages.readUInt32LE(at) * PAGE_BYTES, PAGE_BYTES);
    const runs = page.readUInt8(PAGE_BYTES - 1);
    for (let run = 0; run < runs; run++) {
      const offset = 2 * page.readUInt8(4 * (runs + 1) + entryBytes * run);
      const end = Math.min(page.readUInt32LE(4 * run + 4), main.length);
      if (offset === 0 || end <= done) continue;
      const format = page.subarray(offset);
      const properties =
        list === PARAGRAPH_FORMATS
          ? ofParagraph(format)
          : format.subarray(1, 1 + format.readUInt8(0));
      if (!isOn(property, properties)) continue;
      yield [Math.max(done, page.readUInt32LE(4 * run)), end];
      done = end;
    }
  }
}

/** They follow a length in one of two forms, and a style's number. */
function ofParagraph(format: Buffer): Buffer {
  const words = format.readUInt8(0);
  return words > 0
    ? format.subarray(3, 2 * words)
    : format.subarray(4, 2 + 2 * format.readUInt8(1));
}

function isOn(property: number, properties: Buffer): boolean {
  for (let at = 0; at + 3 <= properties.length;) {
    const code = properties.readUInt16LE(at);
    const first = properties.readUInt8(at + 2);
    if (code === property) return (first & 1) === 1;
    const fixed = OPERAND_BYTES[code >> 13] ?? 0;
    at += 2 + (fixed > 0 ? fixed : 1 + first);
  }
  return false;
}
