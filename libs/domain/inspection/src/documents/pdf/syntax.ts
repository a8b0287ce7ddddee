import type { Bytes } from '../bytes';
import { Damaged } from '../activity';

const HEADER_WITHIN_BYTES = 1024;
const MAX_DEPTH = 200;

export class Reference {
  constructor(readonly number: number) {}
}

/** `true`, `false`, `null`, or a word of the file's frame such as `endobj`. */
export class Keyword {
  constructor(readonly word: string) {}
}

/** It keeps every entry of a repeated key, since readers differ on which one counts. */
export class Dictionary {
  constructor(readonly entries: readonly (readonly [key: string, value: Value])[]) {}

  get(key: string): Value | undefined {
    return this.entries.findLast(([name]) => name === key)?.[1];
  }

  all(key: string): Value[] {
    return this.entries.filter(([name]) => name === key).map(([, value]) => value);
  }
}

/** A JavaScript string is a name, with its escapes undone. A Buffer is a string. */
export type Value = number | string | Buffer | Reference | Keyword | Dictionary | Value[];

export function pdfHeaderAt(bytes: Bytes): number | undefined {
  const index = bytes.text(0, HEADER_WITHIN_BYTES + '%PDF-'.length).indexOf('%PDF-');
  return index < 0 ? undefined : index;
}

const SPACE = 1;
const DELIMITER = 2;
const CLASSES = new Uint8Array(256);
for (const byte of Buffer.from('\0\t\n\f\r ')) CLASSES[byte] = SPACE;
for (const byte of Buffer.from('()<>[]{}/%')) CLASSES[byte] = DELIMITER;
const ESCAPES: Record<string, string | undefined> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f' };
const NUMBER = /^[+-]*(\d+\.?\d*|\.\d*)$/;

export const isSpace = (byte: number): boolean => CLASSES[byte] === SPACE;
export const isDigit = (byte: number): boolean => byte >= 0x30 && byte <= 0x39;
const isRegular = (byte: number): boolean => CLASSES[byte] === 0;

/** Reads values from a position onward. */
export class Parser {
  constructor(
    private readonly bytes: Bytes,
    public at: number,
  ) {}

  /** Moves past white space and comments, and returns the next character. */
  peek(): string {
    for (let inComment = false; ; this.at++) {
      const byte = this.bytes.at(this.at);
      if (byte < 0) return '';
      if (byte === 0x25) inComment = true;
      else if (byte === 0x0a || byte === 0x0d) inComment = false;
      else if (!inComment && !isSpace(byte)) return String.fromCharCode(byte);
    }
  }

  /** Moves past the text, if it comes next. */
  take(text: string): boolean {
    if (this.peek() !== text[0]) return false;
    for (let index = 1; index < text.length; index++) {
      if (this.bytes.at(this.at + index) !== text.charCodeAt(index)) return false;
    }
    this.at += text.length;
    return true;
  }

  value(depth = 0): Value {
    if (depth > MAX_DEPTH) throw new Damaged('Values nest too deeply.');
    switch (this.peek()) {
      case '/':
        this.at++;
        return this.name();
      case '(':
        this.at++;
        return this.literalString();
      case '[':
        this.at++;
        return this.array(depth + 1);
      case '<':
        if (this.take('<<')) return this.dictionary(depth + 1);
        this.at++;
        return this.hexString();
    }

    const word = this.word();
    if (word === '') throw new Damaged('A value is missing.');
    if (!NUMBER.test(word)) return new Keyword(word);
    const number = Number(word) || 0;
    return this.takeReferenceEnd() ? new Reference(number) : number;
  }

  word(): string {
    let word = '';
    for (let byte; isRegular((byte = this.bytes.at(this.at))); this.at++) {
      if (word.length > 4096) throw new Damaged('A word is too long.');
      word += String.fromCharCode(byte);
    }
    return word;
  }

  private takeReferenceEnd(): boolean {
    const start = this.at;
    if (/[\d+]/.test(this.peek()) && /^\+?\d+$/.test(this.word()) && this.take('R')) return true;
    this.at = start;
    return false;
  }

  private name(): string {
    const word = this.word();
    if (!word.includes('#')) return word;
    return word.replace(/#([\da-f]{2})/gi, (_, hex: string) =>
      String.fromCharCode(parseInt(hex, 16)),
    );
  }

  private array(depth: number): Value[] {
    const items: Value[] = [];
    while (!this.take(']')) items.push(this.member(depth));
    return items;
  }

  private dictionary(depth: number): Dictionary {
    const items: Value[] = [];
    while (!this.take('>>')) items.push(this.member(depth));
    // Some writers put spaces in a name. Readers then differ on what is a key, so any name may be.
    const step = items.every((item, index) => index % 2 || typeof item === 'string') ? 2 : 1;
    const entries: [string, Value][] = [];
    for (let index = 0; index < items.length; index += step) {
      const key = items[index];
      const value = items[index + 1];
      if (typeof key === 'string' && value !== undefined) entries.push([key, value]);
    }
    return new Dictionary(entries);
  }

  private member(depth: number): Value {
    const value = this.value(depth);
    if (value instanceof Keyword && /obj|stream/.test(value.word)) {
      throw new Damaged('An object ends inside a value.');
    }
    return value;
  }

  private hexString(): Buffer {
    const end = this.bytes.indexOf('>', this.at);
    const start = this.at;
    this.at = (end ?? this.bytes.size) + 1;
    if (end === undefined) throw new Damaged('A string has no end.');
    const digits = this.bytes.text(start, end - start).replace(/[^\da-f]/gi, '');
    return Buffer.from(digits.length % 2 ? `${digits}0` : digits, 'hex');
  }

  private literalString(): Buffer {
    const start = this.at;
    for (let open = 1; open > 0; this.at++) {
      const byte = this.bytes.at(this.at);
      if (byte < 0) throw new Damaged('A string has no end.');
      if (byte === 0x5c) this.at++;
      else if (byte === 0x28) open++;
      else if (byte === 0x29) open--;
    }
    const text = this.bytes
      .text(start, this.at - 1 - start)
      .replace(/\\([0-7]{1,3}|\r\n|.)/gs, (_, escape: string) => {
        if (/^[0-7]/.test(escape)) return String.fromCharCode(parseInt(escape, 8) & 0xff);
        return /^[\r\n]/.test(escape) ? '' : (ESCAPES[escape] ?? escape);
      });
    return Buffer.from(text, 'latin1');
  }
}

/** The value's dictionaries at any depth, each with the key that it is the value of, if any. */
export function dictionariesIn(root: Value): { dictionary: Dictionary; key?: string }[] {
  const found: { dictionary: Dictionary; key?: string }[] = [];
  const visit = (value: Value, key?: string): void => {
    if (Array.isArray(value)) for (const item of value) visit(item);
    if (!(value instanceof Dictionary)) return;
    found.push({ dictionary: value, key });
    for (const [name, entry] of value.entries) visit(entry, name);
  };
  visit(root);
  return found;
}

/** The value as PDF source. `mapString` may replace each string. */
export function sourceOf(value: Value, mapString = (text: Buffer): Buffer => text): string {
  const write = (inner: Value): string => sourceOf(inner, mapString);
  const hex = (character: string): string => Buffer.from(character, 'latin1').toString('hex');
  if (typeof value === 'number') return Number.isInteger(value) ? `${value}` : value.toFixed(8);
  if (typeof value === 'string') return `/${value.replace(/[^\w.+-]/g, (odd) => `#${hex(odd)}`)}`;
  if (value instanceof Reference) return `${value.number} 0 R`;
  if (value instanceof Keyword) return value.word;
  if (value instanceof Dictionary) return `<<${value.entries.flat().map(write).join(' ')}>>`;
  if (Array.isArray(value)) return `[${value.map(write).join(' ')}]`;
  // Literal, so that a scanner's signatures see the text as it is.
  const text = mapString(value).toString('latin1');
  return `(${text.replace(/[()\\]/g, '\\$&').replaceAll('\r', '\\r')})`;
}
