import { Bytes, firstBytes, type Range } from '../bytes';
import { Damaged, unlessDamaged, worst, type Activity, type Unpacking } from '../activity';
import type { Parts } from '../parts';
import { Fields } from './fields';
import { tokensOf, type Token } from './rtf-tokens';

const ACTIVE_WORDS = /^(object|objdata|objemb|objlink|objautlink|objocx|objhtml|objupdate)$/;
const OBJECT_HEADER_BYTES = 16 * 1024;
const MAX_TEXT_BYTES = 16 * 1024;
const EMBEDDED = 2;

/** The tokens from a position to the end of the group that it lies in. */
function* restOfGroup(bytes: Bytes, start: number): Generator<Token & { depth: number }> {
  let depth = 0;
  for (const token of tokensOf(bytes, start)) {
    if (token.kind === 'open') depth++;
    if (token.kind === 'close' && --depth < 0) return;
    yield { ...token, depth };
  }
  throw new Damaged('A group has no end.');
}

/** Never `inert`: Word reads malformed RTF in ways that no other parser follows. */
export function examineRtf(bytes: Bytes): Activity {
  const fields = new Fields();
  let destination: { word: string; depth: number; text: string } | undefined;
  let depth = 0;
  for (const token of tokensOf(bytes)) {
    if (token.kind === 'open') depth++;
    if (token.kind === 'close') depth--;
    if (token.kind === 'word' && ACTIVE_WORDS.test(token.word)) return 'active';
    if (token.kind === 'word' && ['fldinst', 'template'].includes(token.word)) {
      destination = { word: token.word, depth, text: '' };
    }
    if (!destination) continue;
    if (destination.text.length < MAX_TEXT_BYTES) destination.text += textOf(token);
    if (depth >= destination.depth) continue;
    if (destination.word === 'template') {
      if (/^\s*([a-z]{2,}:|\\\\)/i.test(destination.text)) return 'active';
    } else {
      fields.instruct(destination.text);
      fields.end();
    }
    destination = undefined;
  }
  return worst(fields.activity, 'unknown');
}

function textOf(token: Token): string {
  if (token.kind === 'text') return token.text.replace(/[\r\n]/g, '');
  if (token.kind !== 'word') return '';
  if (token.word.startsWith("'")) return Buffer.from(token.word.slice(1), 'hex').toString('latin1');
  return token.word === '\\' ? '\\' : '';
}

export async function unpackRtf(bytes: Bytes, parts: Parts): Promise<Unpacking> {
  if (bytes.indexOf('\\objdata') === undefined) return 'unpacked';
  for (const token of tokensOf(bytes)) {
    if (token.kind !== 'word' || token.word !== 'objdata') continue;
    const data = (): Generator<Buffer> => objectData(bytes, token.end);
    const head = Bytes.of(await firstBytes(data(), OBJECT_HEADER_BYTES));
    if (head.size === 0) continue;
    const range = await unlessDamaged<Range | string>(() => contentOf(head), 'damaged');
    await parts.write(typeof range === 'object' ? slice(data(), range) : data());
    if (range === 'damaged') return 'unreadable';
  }
  return 'unpacked';
}

function* objectData(bytes: Bytes, start: number): Generator<Buffer> {
  let digits = '';
  let ignoredFrom = Infinity;
  for (const token of restOfGroup(bytes, start)) {
    if (token.depth < ignoredFrom) ignoredFrom = Infinity;
    if (token.kind === 'word' && token.word === 'objdata') throw new Damaged('Objects nest.');
    if (token.kind === 'word' && token.word === '*' && token.depth > 0) {
      ignoredFrom = Math.min(ignoredFrom, token.depth);
    }
    if (token.depth >= ignoredFrom) continue;
    if (token.kind === 'binary') yield* bytes.chunks(token.range.start, token.range.end);
    if (token.kind !== 'text') continue;
    digits += token.text.replace(/[^\da-f]/gi, '');
    yield Buffer.from(digits, 'hex');
    digits = digits.slice(digits.length - (digits.length % 2));
  }
}

/** Where the file lies in an OLE 1.0 object (MS-OLEDS 2.2). A linked object has none. */
function contentOf(head: Bytes): Range | 'linked' {
  const format = head.littleEndian(4, 4);
  if (format === 1) return 'linked';
  if (format !== EMBEDDED) throw new Damaged('The object is not known.');
  const counted = (at: number): Range => ({
    start: at + 4,
    end: at + 4 + head.littleEndian(at, 4),
  });
  const className = counted(8);
  const topic = counted(className.end);
  const item = counted(topic.end);
  const native = counted(item.end);
  if (head.text(className.start, 8).toLowerCase() !== 'package\0') return native;

  // The packager puts a label and two paths before the file.
  const afterText = (at: number): number => (head.indexOf('\0', at) ?? head.size) + 1;
  const kind = afterText(afterText(native.start + 2)) + 2;
  const holdsFile = head.littleEndian(kind, 2) === 3;
  return holdsFile ? counted(counted(kind + 2).end) : native;
}

function* slice(chunks: Iterable<Buffer>, { start, end }: Range): Generator<Buffer> {
  let at = 0;
  for (const chunk of chunks) {
    yield chunk.subarray(Math.max(0, start - at), end - at);
    at += chunk.length;
    if (at >= end) return;
  }
  throw new Damaged('The object is cut short.');
}
