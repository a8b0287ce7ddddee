import { Readable, pipeline } from 'node:stream';
import { createInflateRaw, inflateRawSync } from 'node:zlib';
import type { Chunks } from '../bytes';
import { Damaged } from '../activity';

/** A filter's numeric parameter, if the stream gives it. */
export type Parameters = (name: string) => number | undefined;

const MAX_ROW_BYTES = 16 * 1024 * 1024;
const ZLIB_HEADER_BYTES = 2;
// It inflates to 16 MB at the most.
const SHORT_STREAM_BYTES = 16 * 1024;
const FLUSHED_BYTES = 64 * 1024;

/** Undoes one filter, a chunk at a time. Image codecs carry no files, and are not known here. */
export function decode(chunks: Chunks, filter: string, parameters: Parameters): Chunks {
  switch (filter) {
    case 'FlateDecode':
    case 'Fl':
      return unpredict(inflate(chunks), parameters);
    case 'LZWDecode':
    case 'LZW':
      return unpredict(expandLzw(chunks, parameters('EarlyChange') ?? 1), parameters);
    case 'ASCIIHexDecode':
    case 'AHx':
      return fromHex(chunks);
    case 'ASCII85Decode':
    case 'A85':
      return fromBase85(chunks);
    case 'RunLengthDecode':
    case 'RL':
      return expandRuns(chunks);
    case 'Crypt':
      return chunks;
    default:
      throw new Damaged(`The filter ${filter} is not known.`);
  }
}

// Readers ignore zlib's checksum, and so some writers get it wrong.
async function* inflate(chunks: Chunks): AsyncGenerator<Buffer> {
  const source = (async function* () {
    yield* chunks;
  })();
  let start = Buffer.alloc(0);
  let next;
  while (start.length < SHORT_STREAM_BYTES && !(next = await source.next()).done) {
    start = Buffer.concat([start, next.value]);
  }
  const body = start.subarray(ZLIB_HEADER_BYTES);
  if (next?.done) {
    // Most streams are short, and setting up a pipeline costs far more than inflating one.
    yield inflateRawSync(body);
    return;
  }
  async function* whole(): AsyncGenerator<Buffer> {
    yield body;
    yield* source;
  }
  const input = Readable.from(whole(), { highWaterMark: 1 });
  // An error reaches the loop that reads the last stream.
  yield* pipeline(input, createInflateRaw(), () => undefined) as AsyncIterable<Buffer>;
}

async function* fromHex(chunks: Chunks): AsyncGenerator<Buffer> {
  let digits = '';
  for await (const chunk of chunks) {
    const [text = '', afterEnd] = chunk.toString('latin1').split('>', 2);
    digits += text.replace(/[^\da-f]/gi, '');
    yield Buffer.from(digits, 'hex');
    digits = digits.slice(digits.length - (digits.length % 2));
    if (afterEnd !== undefined) break;
  }
  if (digits) yield Buffer.from(`${digits}0`, 'hex');
}

async function* fromBase85(chunks: Chunks): AsyncGenerator<Buffer> {
  const groups = (digits: string): Buffer => {
    const output = Buffer.alloc(Math.floor(digits.length / 5) * 4);
    for (let group = 0; group * 4 < output.length; group++) {
      let value = 0;
      for (let at = group * 5; at < group * 5 + 5; at++) {
        value = value * 85 + digits.charCodeAt(at) - 33;
      }
      output.writeUInt32BE(value >>> 0, group * 4);
    }
    return output;
  };
  let digits = '';
  for await (const chunk of chunks) {
    const [text = '', afterEnd] = chunk.toString('latin1').split('~', 2);
    digits += text.replace(/[\s\0]/g, '').replaceAll('z', '!!!!!');
    if (/[^!-u]/.test(digits)) throw new Damaged('The stream is not ASCII85.');
    yield groups(digits);
    digits = digits.slice(digits.length - (digits.length % 5));
    if (afterEnd !== undefined) break;
  }
  if (digits) yield groups(digits.padEnd(5, 'u')).subarray(0, digits.length - 1);
}

async function* expandRuns(chunks: Chunks): AsyncGenerator<Buffer> {
  let rest = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const input = Buffer.concat([rest, chunk]);
    const runs: Buffer[] = [];
    let at = 0;
    for (let code; (code = input[at]) !== undefined && code !== 128;) {
      const end = at + (code < 128 ? code + 2 : 2);
      if (end > input.length) break;
      const data = input.subarray(at + 1, end);
      runs.push(code < 128 ? data : Buffer.alloc(257 - code, data));
      at = end;
    }
    yield Buffer.concat(runs);
    if (input[at] === 128) return;
    rest = input.subarray(at);
  }
  if (rest.length > 0) throw new Damaged('A run is cut short.');
}

const LZW_CLEAR = 256;
const LZW_END = 257;

async function* expandLzw(chunks: Chunks, earlyChange: number): AsyncGenerator<Buffer> {
  const table = Array.from({ length: LZW_END + 1 }, (_, code) => String.fromCharCode(code));
  let previous = '';
  let output = '';
  let bits = 0;
  let bitCount = 0;
  reading: for await (const chunk of chunks) {
    for (const byte of chunk) {
      bits = ((bits << 8) | byte) & 0xffffff;
      bitCount += 8;
      const width = Math.min(12, 32 - Math.clz32(table.length + earlyChange));
      if (bitCount < width) continue;
      bitCount -= width;
      const code = (bits >> bitCount) & ((1 << width) - 1);
      if (code === LZW_END) break reading;
      if (code === LZW_CLEAR) {
        table.length = LZW_END + 1;
        previous = '';
        continue;
      }
      if (code > table.length) throw new Damaged('The stream is not LZW.');
      const entry = table[code] ?? previous + previous.charAt(0);
      if (previous && table.length < 4096) table.push(previous + entry.charAt(0));
      previous = entry;
      output += entry;
      if (output.length < FLUSHED_BYTES) continue;
      yield Buffer.from(output, 'latin1');
      output = '';
    }
  }
  yield Buffer.from(output, 'latin1');
}

async function* unpredict(chunks: Chunks, parameters: Parameters): AsyncGenerator<Buffer> {
  const predictor = parameters('Predictor') ?? 1;
  if (predictor <= 1) {
    yield* chunks;
    return;
  }
  const componentBits = parameters('BitsPerComponent') ?? 8;
  const pixelBits = (parameters('Colors') ?? 1) * componentBits;
  const rowBytes = Math.ceil(((parameters('Columns') ?? 1) * pixelBits) / 8);
  // PNG rows each start with their own method. TIFF has one, which is PNG's first.
  const tagBytes = predictor >= 10 ? 1 : 0;
  if (!(rowBytes >= 1 && rowBytes <= MAX_ROW_BYTES) || (tagBytes === 0 && componentBits !== 8)) {
    throw new Damaged('The predictor is not known.');
  }

  const pixelBytes = Math.ceil(pixelBits / 8);
  let above: Buffer = Buffer.alloc(0);
  const restore = (coded: Buffer): Buffer => {
    const method = tagBytes ? coded.readUInt8(0) : 1;
    const row = coded.subarray(tagBytes);
    row.forEach((byte, at) => {
      const left = at - pixelBytes;
      row[at] = byte + predicted(method, row[left] ?? 0, above[at] ?? 0, above[left] ?? 0);
    });
    above = row;
    return row;
  };
  let rest = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const rows: Buffer[] = [];
    rest = Buffer.concat([rest, chunk]);
    for (const step = rowBytes + tagBytes; rest.length >= step; rest = rest.subarray(step)) {
      rows.push(restore(rest.subarray(0, step)));
    }
    yield Buffer.concat(rows);
  }
  if (rest.length > 0) yield restore(rest);
}

function predicted(method: number, left: number, above: number, corner: number): number {
  switch (method) {
    case 0:
      return 0;
    case 1:
      return left;
    case 2:
      return above;
    case 3:
      return (left + above) >> 1;
    case 4: {
      const distance = (value: number): number => Math.abs(left + above - corner - value);
      if (distance(left) <= Math.min(distance(above), distance(corner))) return left;
      return distance(above) <= distance(corner) ? above : corner;
    }
    default:
      throw new Damaged('The predictor is not known.');
  }
}
