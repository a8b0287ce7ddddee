import type { Bytes } from '../bytes';
import type { Parts } from '../parts';

const MAX_LINE_BYTES = 1024;
const LINES_PER_CHUNK = 1000;

/** Writes the files between `begin 644 name` and `end`, which mail programs show as attachments. */
export async function unpackUuencoded(text: Bytes, parts: Parts): Promise<void> {
  for (const at of text.find('begin ')) {
    if (at > 0 && !text.has('\n', at - 1)) continue;
    const opening = /^begin +[0-7]{3,4} [^\n]+\n/.exec(text.text(at, MAX_LINE_BYTES))?.[0];
    if (opening) await parts.write(decodedLines(text, at + opening.length));
  }
}

function* decodedLines(text: Bytes, start: number): Generator<Buffer> {
  let lines: Buffer[] = [];
  for (let at = start; at < text.size;) {
    const line = /^([ -`]*)\r?(\n|$)/.exec(text.text(at, 128));
    if (!line) break;
    at += line[0].length;
    if (lines.push(decodeLine(line[1] ?? '')) < LINES_PER_CHUNK) continue;
    yield Buffer.concat(lines);
    lines = [];
  }
  yield Buffer.concat(lines);
}

function decodeLine(line: string): Buffer {
  // Gateways trim the spaces at a line's end, which stand for zeros.
  const sixBits = (index: number): number => ((line.codePointAt(index) ?? 32) - 32) & 63;
  const bytes = Buffer.alloc(sixBits(0));
  for (let index = 0; index < bytes.length; index++) {
    const digit = 1 + Math.floor((index * 4) / 3);
    const shift = 2 + 2 * (index % 3);
    bytes[index] = (sixBits(digit) << shift) | (sixBits(digit + 1) >> (6 - shift));
  }
  return bytes;
}
