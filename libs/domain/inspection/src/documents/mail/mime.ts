import { Readable, pipeline } from 'node:stream';
import { Refusal } from '@mailroom/sandbox/child';
import { Splitter, type MimeNode, type SplitterChunk } from '@zone-eu/mailsplit';
import { Bytes } from '../bytes';
import type { Unpacking } from '../activity';
import type { Parts } from '../parts';
import { messageStart } from './mail-type';
import { unpackUuencoded } from './uuencode';

const MAX_PARTS = 10_000;
const KNOWN_ENCODING = /^(|7-?bits?|8-?bits?|binary|base64|quoted-printable|(x-)?uue(ncode)?)$/;
const PART_HEADER = /^content-(type|transfer-encoding|disposition)\s*:/im;
const ignore = (): void => undefined;

export function unpackEmail(bytes: Bytes, parts: Parts): Promise<Unpacking> {
  return unpackMessage(bytes.chunks(messageStart(bytes)), parts);
}

export async function unpackMbox(bytes: Bytes, parts: Parts): Promise<Unpacking> {
  let outcome: Unpacking = 'unpacked';
  let start = messageStart(bytes);
  for (const end of messageEnds(bytes, start)) {
    const headers = Math.min((bytes.indexOf('\n', start) ?? end) + 1, end);
    const next = await unpackMessage(bytes.chunks(headers, end), parts);
    if (outcome === 'unpacked') outcome = next;
    start = end;
  }
  return outcome;
}

function* messageEnds(bytes: Bytes, start: number): Generator<number> {
  for (const at of bytes.find('\nFrom ', start)) {
    // Not every writer escapes a sentence that starts with the same word. A header follows a real one.
    if (/^\nFrom [^\n]*\n[!-9;-~]+:/.test(bytes.text(at, 1024))) yield at + 1;
  }
  yield bytes.size;
}

/** Bodies are written too: they are encoded like attachments, and can hold as much. */
async function unpackMessage(source: Iterable<Buffer>, parts: Parts): Promise<Unpacking> {
  // A message inside this one stays whole, to be inspected in its turn.
  const splitter = new Splitter({ ignoreEmbedded: true, maxChildNodes: MAX_PARTS });
  const stream = pipeline(Readable.from(source, { objectMode: false }), splitter, ignore);
  const chunks = stream[Symbol.asyncIterator]() as AsyncIterator<SplitterChunk, undefined>;
  const next = async (): Promise<SplitterChunk | undefined> => {
    try {
      return (await chunks.next()).value;
    } catch (error) {
      if ((error as { code?: unknown }).code === 'EMAXLEN') throw new Refusal('limits_exceeded');
      throw error;
    }
  };

  let chunk = await next();
  async function* body(): AsyncGenerator<Buffer> {
    for (chunk = await next(); chunk?.type === 'body'; chunk = await next()) yield chunk.value;
  }
  let outcome: Unpacking = 'unpacked';
  const childless = new Set<MimeNode>();
  const withPartHeaders = new Set<MimeNode>();
  while (chunk) {
    if (chunk.type !== 'node') {
      if (PART_HEADER.test(chunk.value.toString('latin1'))) withPartHeaders.add(chunk.node);
      chunk = await next();
      continue;
    }
    const node = chunk;
    if (node.parentNode) childless.delete(node.parentNode);
    if (outcome === 'unpacked') outcome = obstacleIn(node) ?? outcome;
    if (node.multipart) {
      childless.add(node);
      chunk = await next();
      continue;
    }
    const path = await parts.write(pipeline(Readable.from(body()), node.getDecoder(), ignore));
    const isText = !node.contentType || node.contentType.startsWith('text/');
    if (path && (isText || /uue/.test(node.encoding || ''))) {
      await Bytes.open(path, (text) => unpackUuencoded(text, parts));
    }
    const isCutShort = node.parentNode && (chunk as SplitterChunk | undefined) === undefined;
    if (isCutShort && !isText) return 'unreadable';
  }
  // Where the boundary matched no line, a more lenient reader may still find parts.
  return [...childless].some((node) => withPartHeaders.has(node)) ? 'unreadable' : outcome;
}

function obstacleIn(node: MimeNode): Unpacking | undefined {
  const type = node.contentType || '';
  const isEnveloped =
    type.endsWith('pkcs7-mime') &&
    !/signed-data|certs-only/i.test(node.headers ? node.headers.getFirst('content-type') : '');
  if (type === 'multipart/encrypted' || isEnveloped) return 'encrypted';
  // An unknown word on a text part is a sender's slip, and readers show the text as it is.
  const isUndecodable = !KNOWN_ENCODING.test(node.encoding || '') && !type.startsWith('text/');
  return type === 'message/partial' || isUndecodable ? 'unreadable' : undefined;
}
