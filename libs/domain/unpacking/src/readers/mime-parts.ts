import { Readable, pipeline } from 'node:stream';
import type { Bytes } from '@mailroom/inspection/parsers/bytes';
import { messageStart } from '@mailroom/inspection/parsers/mail-type';
import { Refusal } from '@mailroom/sandbox/child';
import { Splitter, type MimeNode, type SplitterChunk } from '@zone-eu/mailsplit';

const MAX_PARTS = 10_000;
const ignore = (): void => undefined;

interface MimePart {
  node: MimeNode;
  /** Decoded. It must be read to its end, or not at all. */
  content: () => AsyncIterable<Buffer>;
}

/** The parts of a message that hold no others. A message inside it stays whole. */
export async function* mimeParts(bytes: Bytes): AsyncIterable<MimePart> {
  const source = Readable.from(bytes.chunks(messageStart(bytes)), { objectMode: false });
  const splitter = new Splitter({ ignoreEmbedded: true, maxChildNodes: MAX_PARTS });
  const chunks = pipeline(source, splitter, ignore)[Symbol.asyncIterator]() as AsyncIterator<
    SplitterChunk,
    undefined
  >;
  let chunk: SplitterChunk | undefined;
  async function advance(): Promise<SplitterChunk | undefined> {
    try {
      return (chunk = (await chunks.next()).value);
    } catch (error) {
      if ((error as { code?: unknown }).code !== 'EMAXLEN') throw error;
      throw new Refusal(
        'too_large',
        'The message has over 10,000 parts, or over 1 MiB of headers.',
      );
    }
  }
  async function* body(): AsyncIterable<Buffer> {
    for (let next = await advance(); next?.type === 'body'; next = await advance())
      yield next.value;
  }

  for (let node = await advance(); node; node = chunk === node ? await advance() : chunk) {
    if (node.type !== 'node' || node.multipart) continue;
    const decoder = node.getDecoder.bind(node);
    yield { node, content: () => pipeline(Readable.from(body()), decoder(), ignore) };
  }
}
