import type { Bytes, Range } from '../bytes';
import { Effort } from './effort';
import type { ObjectId } from './encryption';
import { Dictionary, Parser, Reference, isDigit, isSpace, type Value } from './syntax';

/** Where an object's value starts. It is parsed again when wanted, to keep memory small. */
export interface Location extends ObjectId {
  bytes: Bytes;
  at: number;
  /** A stream's raw data. */
  data?: Range;
}

export interface Layout {
  /** In the order of the file. */
  objects: Location[];
  trailers: Dictionary[];
  /** Bytes that are neither an object nor the frame around the objects. */
  strays: Range[];
  /** An object could not be parsed. */
  isBroken: boolean;
}

interface Found extends Location {
  start: number;
  end: number;
  length?: Value;
  isAttachment?: boolean;
  trailer?: Dictionary;
}

const HEADER_REACH = 64;
const HEADER = /(?<!\d)(\d{1,10})[\s\0]+(\d{1,10})[\s\0]*$/;
const END_MARK = '%%EOF';
const FRAME_WORD = /^(\d+ \d+ [nf]\b|\d+|[nf]\b|xref|startxref|endobj)/;

/**
 * Finds every object by its `obj` keyword, even inside another's string or stream. The
 * cross-reference table is never asked: readers repair it in different ways, and an object that
 * it leaves out today is one update away from being used.
 */
export function layoutOf(bytes: Bytes): Layout {
  const effort = new Effort(bytes.size);
  const { found, failures } = findObjects(bytes, effort);
  measureStreams(bytes, found, effort);
  for (const start of bytes.find('trailer')) {
    const parser = new Parser(bytes, start + 'trailer'.length);
    const trailer = effort.parse(parser, () => parser.peek() === '<' && parser.value());
    if (!(trailer instanceof Dictionary)) continue;
    found.push({ bytes, number: -1, generation: 0, at: -1, start, end: parser.at, trailer });
  }
  found.sort((a, b) => a.start - b.start);

  const layout: Layout = { objects: [], trailers: [], strays: [], isBroken: false };
  const attachedPdfs: Range[] = [];
  let covered = bytes.has('\xef\xbb\xbf') ? 3 : 0;
  for (const object of found) {
    // A PDF that is attached uncompressed has its own objects, and is inspected by itself.
    if (object.start < (attachedPdfs.at(-1)?.end ?? 0)) continue;
    if (object.isAttachment && object.data && bytes.text(object.data.start, 64).includes('%PDF-')) {
      attachedPdfs.push(object.data);
    }
    if (object.trailer) layout.trailers.push(object.trailer);
    if (object.at >= 0) layout.objects.push(object);
    layout.strays.push(...strayIn(bytes, { start: covered, end: object.start }));
    covered = Math.max(covered, object.end);
  }
  layout.strays.push(...strayIn(bytes, { start: covered, end: bytes.size }));
  layout.isBroken = failures.some(
    (at) => !attachedPdfs.some((pdf) => at > pdf.start && at < pdf.end),
  );
  return layout;
}

function findObjects(bytes: Bytes, effort: Effort): { found: Found[]; failures: number[] } {
  const found: Found[] = [];
  const failures: number[] = [];
  for (const keyword of bytes.find('obj')) {
    const before = bytes.at(keyword - 1);
    if (!isSpace(before) && !isDigit(before)) continue;
    const at = keyword + 'obj'.length;
    const parser = new Parser(bytes, at);
    const header = headerBefore(bytes, keyword);
    if (!header) {
      // A reader may find a number where none is seen here, behind a comment for one.
      if (effort.parse(parser, () => parser.take('<<') && parser.take('/'))) failures.push(at);
      continue;
    }
    const object = effort.parse(parser, () => {
      const value = parser.value();
      const object: Found = { ...header, bytes, at, end: parser.at };
      if (!(value instanceof Dictionary) || !parser.take('stream')) return object;
      const start = parser.at + (/^ *(\r\n|\n|\r)/.exec(bytes.text(parser.at, 8))?.[0].length ?? 0);
      object.data = { start, end: start };
      object.length = value.get('Length');
      object.isAttachment = value.get('Type') === 'EmbeddedFile';
      if (value.get('Root') ?? value.get('Encrypt')) object.trailer = value;
      return object;
    });
    if (object) found.push(object);
    // Only a dictionary can matter. Anything else may be a sentence that speaks of "1 0 obj".
    else if (/[<[]/.test(new Parser(bytes, at).peek())) failures.push(at);
  }
  return { found, failures };
}

function headerBefore(bytes: Bytes, keyword: number): (ObjectId & { start: number }) | undefined {
  const from = Math.max(0, keyword - HEADER_REACH);
  const text = bytes.text(from, keyword - from);
  const match = HEADER.exec(text);
  if (!match) return undefined;
  // In "5 0 %9 9", then a new line and "obj", a reader sees object 5.
  const isInComment = /[\r\n]/.test(match[0]) && /%[^\r\n]*$/.test(text.slice(0, match.index));
  if (isInComment) return undefined;
  return { number: Number(match[1]), generation: Number(match[2]), start: from + match.index };
}

/** A stream ends where its length says, if `endstream` is there, and else at that keyword. */
function measureStreams(bytes: Bytes, found: Found[], effort: Effort): void {
  const lengths = new Map<number, number[]>();
  for (const { length } of found) if (length instanceof Reference) lengths.set(length.number, []);
  for (const { number, at } of found) {
    const value = lengths.has(number) && new Parser(bytes, at).value();
    if (typeof value === 'number') lengths.get(number)?.push(value);
  }

  for (const object of found) {
    const { data, length } = object;
    if (!data) continue;
    const stated = length instanceof Reference ? (lengths.get(length.number) ?? []) : [length];
    effort.spend(stated.length * 64);
    const end = stated
      .filter((size): size is number => Number.isInteger(size) && Number(size) >= 0)
      .map((size) => data.start + size)
      .filter((at) => /^[\s\0]*endstream/.test(bytes.text(at, 32)))
      .reduce((a, b) => Math.max(a, b), -1);
    const keyword = bytes.indexOf('endstream', Math.max(end, data.start));
    if (end < 0) effort.spend((keyword ?? bytes.size) - data.start);
    if (keyword === undefined) {
      // Cut short: the data stays outside the object, as stray bytes.
      data.end = bytes.size;
      continue;
    }
    const lineEnd = /\r?\n$|\r$/.exec(bytes.text(keyword - 2, 2))?.[0].length ?? 0;
    data.end = end >= 0 ? end : Math.max(data.start, keyword - lineEnd);
    object.end = keyword + 'endstream'.length;
  }
}

/** The range from its first byte that is no comment, cross-reference table or keyword, if any. */
function strayIn(bytes: Bytes, { start, end }: Range): Range[] {
  const parser = new Parser(bytes, start);
  while (parser.at < end) {
    parser.at = bytes.afterPadding(parser.at);
    // It looks like a comment, but what follows it on its line was appended.
    if (bytes.has(END_MARK, parser.at)) {
      parser.at += END_MARK.length;
    } else if (bytes.has('%', parser.at)) {
      while (![-1, 0x0a, 0x0d].includes(bytes.at(parser.at))) parser.at++;
    } else if (parser.at < end) {
      const word = FRAME_WORD.exec(bytes.text(parser.at, 32))?.[0];
      if (!word) return [{ start: parser.at, end }];
      parser.at += word.length;
    }
  }
  return [];
}
