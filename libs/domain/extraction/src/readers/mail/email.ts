import { Readable, pipeline } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { canDecode, decodeAs, decodeText } from '@mailroom/inspection/encoding';
import { Refusal } from '@mailroom/sandbox/child';
import { Splitter, type MimeNode, type SplitterChunk } from '@zone-eu/mailsplit';
import libmime from 'libmime';
import type { Draft } from '../draft';
import { SHOWN_HEADERS, writeHeaders } from './headers';

const MAX_PARTS = 10_000;

interface Part {
  node: MimeNode;
  body: Buffer[];
  children: Part[];
}

/** A saved web page (MHTML) is a message too. */
export async function writeEmail(bytes: Buffer, draft: Draft): Promise<void> {
  const root = await split(bytes);
  writeHeaders(draft, Object.fromEntries(SHOWN_HEADERS.map((name) => [name, header(root, name)])));
  for (const part of shownParts(root)) {
    const text = await textOf(part);
    if (part.node.contentType !== 'text/html') draft.inset().write(text.trim());
    else await (await import('../html')).writeMarkup(text, draft.inset());
  }
}

async function split(bytes: Buffer): Promise<Part> {
  const start = /^(\xef\xbb\xbf)?\s*/.exec(bytes.toString('latin1', 0, 256))?.[0].length;
  // A forwarded message is opened only where its sender marked it as inline.
  const splitter = new Splitter({ maxChildNodes: MAX_PARTS }).end(bytes.subarray(start));
  const parts = new Map<MimeNode | false, Part>();
  try {
    for await (const chunk of splitter as AsyncIterable<SplitterChunk>) {
      if (chunk.type === 'body') parts.get(chunk.node)?.body.push(chunk.value);
      if (chunk.type !== 'node') continue;
      const part = { node: chunk, body: [], children: [] };
      parts.get(chunk.parentNode)?.children.push(part);
      parts.set(chunk, part);
    }
  } catch (error) {
    if ((error as { code?: unknown }).code !== 'EMAXLEN') throw error;
    throw new Refusal('too_large', 'The message has over 10,000 parts, or over 1 MiB of headers.');
  }
  const [root] = parts.values();
  if (!root) throw new Refusal('corrupt');
  return root;
}

function header({ node }: Part, name: string): string {
  const lines = node.headers ? node.headers.getList() : [];
  return lines
    .filter(({ key }) => key === name.toLowerCase())
    .map(({ line }) => {
      const raw = Buffer.from(line.slice(line.indexOf(':') + 1), 'latin1');
      const value = /[\x80-\xff]/.test(line) ? decodeText(raw) : raw.toString();
      return libmime.decodeWords(value.replace(/\s*\n\s*/g, ' ').trim());
    })
    .join(', ');
}

function shownParts(part: Part): Part[] {
  const { contentType, disposition, multipart, root, headers } = part.node;
  const type = contentType || 'text/plain';
  const isEnveloped =
    type.endsWith('pkcs7-mime') &&
    !/signed-data|certs-only/i.test(headers ? headers.getFirst('content-type') : '');
  if (root && (multipart === 'encrypted' || isEnveloped)) throw new Refusal('encrypted');
  if (disposition === 'attachment') return [];
  if (part.children.length === 0) {
    const isFile = !root && disposition !== 'inline' && part.node.filename !== false;
    const isBody = !isFile && (type === 'text/plain' || type === 'text/html');
    return isBody && part.body.some((chunk) => /\S/.test(chunk.toString('latin1'))) ? [part] : [];
  }
  const shown = part.children.map(shownParts);
  // The last is the one that mail programs show. The first may only say to look there.
  return multipart === 'alternative'
    ? (shown.findLast((parts) => parts.length > 0) ?? [])
    : shown.flat();
}

async function textOf({ node, body }: Part): Promise<string> {
  const bytes = await buffer(pipeline(Readable.from(body), node.getDecoder(), () => undefined));
  // ASCII is the label of senders that did not look.
  const charset = node.charset && !/ascii/i.test(node.charset) ? node.charset : '';
  const text = canDecode(charset) ? decodeAs(bytes, charset) : decodeText(bytes);
  return node.flowed ? libmime.decodeFlowed(text, node.delSp) : text;
}
