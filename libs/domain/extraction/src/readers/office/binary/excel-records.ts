import { decodeAs } from '@mailroom/inspection/encoding';
import { Refusal } from '@mailroom/sandbox/child';

const CONTINUE = 0x3c;
const IS_WIDE = 0b1;
const HAS_PHONETICS = 0b100;
const HAS_RUNS = 0b1000;

export interface ExcelRecord {
  type: number;
  position: number;
  data: Buffer;
  /** A record holds 8 KB, and the rest follows in others. */
  continued: Buffer[];
}

export function* recordsOf(stream: Buffer): Generator<ExcelRecord> {
  let at = 0;
  const next = (): Buffer => {
    const start = at + 4;
    at = start + stream.readUInt16LE(at + 2);
    return stream.subarray(start, at);
  };
  while (at + 4 <= stream.length) {
    const record: ExcelRecord = {
      type: stream.readUInt16LE(at),
      position: at,
      data: next(),
      continued: [],
    };
    while (at + 4 <= stream.length && stream.readUInt16LE(at) === CONTINUE) {
      record.continued.push(next());
    }
    yield record;
  }
}

/** Reads a record's strings, across its continuations. `codePage` is for files before Excel 97. */
export class Strings {
  private data: Buffer;
  private nextPart = 0;

  constructor(
    private readonly record: ExcelRecord,
    private at: number,
    private readonly codePage?: string,
  ) {
    this.data = record.data;
  }

  get hasMore(): boolean {
    return this.at < this.data.length || this.nextPart < this.record.continued.length;
  }

  /** A string that starts with its length, of so many bytes. */
  counted(lengthBytes: number): string {
    return this.next(this.integer(lengthBytes));
  }

  next(length: number): string {
    if (this.codePage !== undefined) return decodeAs(this.take(length), this.codePage);
    let flags = this.integer(1);
    const runs = flags & HAS_RUNS ? this.integer(2) : 0;
    let trailing = 4 * runs + (flags & HAS_PHONETICS ? this.integer(4) : 0);
    let text = '';
    while (text.length < length) {
      // Each continuation says anew how wide its characters are.
      if (this.at >= this.data.length) flags = this.integer(1);
      const left = length - text.length;
      text +=
        flags & IS_WIDE
          ? this.take(2 * left).toString('utf16le')
          : this.take(left).toString('latin1');
    }
    while (trailing > 0 && this.hasMore) trailing -= this.take(trailing).length;
    return text;
  }

  private integer(bytes: number): number {
    return this.take(bytes).readUIntLE(0, bytes);
  }

  /** Fewer bytes where a continuation ends. */
  private take(length: number): Buffer {
    if (length > 0 && this.at >= this.data.length) {
      const part = this.record.continued[this.nextPart++];
      if (part === undefined) throw new Refusal('corrupt');
      this.data = part;
      this.at = 0;
    }
    return this.data.subarray(this.at, (this.at += length));
  }
}
