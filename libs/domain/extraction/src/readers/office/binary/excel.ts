import type { CompoundFile } from '@mailroom/inspection/parsers/compound-file';
import { Refusal } from '@mailroom/sandbox/child';
import type { Draft } from '../../draft';
import { NumberFormats } from '../number-formats';
import { Strings, recordsOf, type ExcelRecord } from './excel-records';
import { streamOf } from './streams';

// The record types of MS-XLS 2.3.
const FORMULA = 0x06;
const END = 0x0a;
const DATE_1904 = 0x22;
const PASSWORD = 0x2f;
const CODE_PAGE = 0x42;
const SHEET = 0x85;
const SHORT_NUMBERS = 0xbd;
const RICH_LABEL = 0xd6;
const CELL_STYLE = 0xe0;
const SHARED_STRINGS = 0xfc;
const SHARED_LABEL = 0xfd;
const TEXT_OBJECT = 0x1b6;
const NUMBER = 0x203;
const LABEL = 0x204;
const TRUTH_OR_ERROR = 0x205;
const FORMULA_TEXT = 0x207;
const SHORT_NUMBER = 0x27e;
const FORMAT = 0x41e;
const BEGIN = 0x809;
const CHART_TEXT = 0x100d;

const EXCEL_97 = 0x600;
const ERRORS = new Map([
  [0x00, '#NULL!'],
  [0x07, '#DIV/0!'],
  [0x0f, '#VALUE!'],
  [0x17, '#REF!'],
  [0x1d, '#NAME?'],
  [0x24, '#NUM!'],
  [0x2a, '#N/A'],
]);

/** What the records before the first sheet define. */
interface Workbook {
  formats: NumberFormats;
  strings: string[];
  sheets: { position: number; name: string }[];
  codePage: string | undefined;
}

/** An XLS of Excel 5 or later. */
export function writeExcel(file: CompoundFile, draft: Draft): void {
  const stream = streamOf(file, 'workbook') ?? streamOf(file, 'book') ?? Buffer.alloc(0);
  const book = readWorkbook(stream);
  for (const [index, { position, name }] of book.sheets.entries()) {
    if (index > 0) draft.breakPage();
    draft.write(name);
    draft.budget.spendUnpacked(writeSheet(stream.subarray(position), book, draft));
  }
}

function readWorkbook(stream: Buffer): Workbook {
  const codePage = stream.readUInt16LE(4) === EXCEL_97 ? undefined : '1252';
  const book: Workbook = { formats: new NumberFormats(), strings: [], sheets: [], codePage };
  for (const record of recordsOf(stream)) {
    const { type, data } = record;
    const strings = (at: number): Strings => new Strings(record, at, book.codePage);
    if (type === END) return book;
    if (type === PASSWORD) throw new Refusal('encrypted');
    if (type === CODE_PAGE) book.codePage &&= String(data.readUInt16LE(0));
    if (type === DATE_1904) book.formats.startsIn1904 = data.readUInt16LE(0) === 1;
    if (type === CELL_STYLE) book.formats.addStyle(data.readUInt16LE(2));
    if (type === FORMAT) {
      book.formats.define(data.readUInt16LE(0), strings(2).counted(book.codePage ? 1 : 2));
    }
    if (type === SHEET) {
      book.sheets.push({ position: data.readUInt32LE(0), name: strings(6).counted(1) });
    }
    if (type === SHARED_STRINGS) {
      for (const table = strings(8); table.hasMore;) book.strings.push(table.counted(2));
    }
  }
  throw new Refusal('corrupt');
}

/** Gives the number of bytes that it read. */
function writeSheet(stream: Buffer, book: Workbook, draft: Draft): number {
  const cells = draft.inset();
  const remarks = draft.inset();
  let row = -1;
  // A chart is a sheet inside the sheet.
  let depth = 0;
  for (const record of recordsOf(stream)) {
    const { type, data } = record;
    if (type === BEGIN) depth++;
    if (type === END && --depth === 0) return record.position;
    if (type === TEXT_OBJECT && record.continued.length > 0) {
      remarks.inset().write(new Strings(record, data.length).next(data.readUInt16LE(10)));
    }
    if (type === CHART_TEXT) {
      remarks.inset().write(new Strings(record, 2, book.codePage).counted(1));
    }
    for (const text of depth === 1 ? cellsOf(record, book) : []) {
      // A formula's text follows its cell, and names no row.
      if (type !== FORMULA_TEXT && data.readUInt16LE(0) !== row) {
        row = data.readUInt16LE(0);
        cells.breakRow();
      }
      cells.write(text);
      cells.endCell();
    }
  }
  throw new Refusal('corrupt');
}

function cellsOf(record: ExcelRecord, { formats, strings, codePage }: Workbook): string[] {
  const { type, data } = record;
  const shown = (value: number, styleAt = 4): string =>
    formats.show(value, data.readUInt16LE(styleAt));
  switch (type) {
    case SHARED_LABEL:
      return [strings[data.readUInt32LE(6)] ?? ''];
    case LABEL:
    case RICH_LABEL:
      return [new Strings(record, 6, codePage).counted(2)];
    case FORMULA_TEXT:
      return [new Strings(record, 0, codePage).counted(2)];
    case NUMBER:
      return [shown(data.readDoubleLE(6))];
    case SHORT_NUMBER:
    case SHORT_NUMBERS:
      return Array.from({ length: Math.floor((data.length - 4) / 6) }, (_, index) =>
        shown(shortNumber(data.readInt32LE(6 + 6 * index)), 4 + 6 * index),
      );
    case TRUTH_OR_ERROR:
      return [truthOrError(data.readUInt8(6), data[7] === 1)];
    case FORMULA:
      if (data.readUInt16LE(12) !== 0xffff) return [shown(data.readDoubleLE(6))];
      return [data[6] === 1 || data[6] === 2 ? truthOrError(data.readUInt8(8), data[6] === 2) : ''];
    default:
      return [];
  }
}

function truthOrError(value: number, isError: boolean): string {
  if (isError) return ERRORS.get(value) ?? '';
  return value === 0 ? 'FALSE' : 'TRUE';
}

/** Thirty bits of an integer or of a double, and a flag for hundredths. */
function shortNumber(bits: number): number {
  const double = Buffer.alloc(8);
  double.writeInt32LE(bits & ~0b11, 4);
  const value = bits & 0b10 ? bits >> 2 : double.readDoubleLE();
  return bits & 0b1 ? value / 100 : value;
}
