import { decodeText } from '@mailroom/inspection/encoding';
import { Refusal, isOutOfMemory } from '@mailroom/sandbox/child';
import type { Draft, Writer } from '../draft';
import { writeOpenXml } from './open-xml/open-xml';

const MAX_DEPTH = 4;
const UNREADABLE = ['corrupt', 'encrypted', 'unsupported_type'];

let depth = 0;

/** An Office Open XML file, and the files inside it. */
export const writeWithEmbedded: Writer = (bytes, draft) =>
  writeOpenXml(bytes, draft, writeEmbedded);

/**
 * A file inside a document. An object is known by its bytes. Imported text may have no signature,
 * so it comes with its `name`.
 */
async function writeEmbedded(bytes: Buffer, name: string, draft: Draft): Promise<void> {
  if (depth >= MAX_DEPTH) {
    throw new Refusal('too_large', `The file holds documents over ${MAX_DEPTH} levels deep.`);
  }
  const write = await writerOf(bytes.toString('latin1', 0, 256), name);
  depth++;
  try {
    await write?.(bytes, draft);
  } catch (error) {
    // Word too shows a document whose object it cannot open.
    const isLimit = error instanceof Refusal && !UNREADABLE.includes(error.reason);
    if (isLimit || isOutOfMemory(error)) throw error;
  } finally {
    depth--;
  }
}

async function writerOf(head: string, name: string): Promise<Writer | undefined> {
  if (head.startsWith('PK')) {
    return head.startsWith('mimetype', 30)
      ? (await import('./open-document')).writeOpenDocument
      : writeWithEmbedded;
  }
  if (head.startsWith('\xd0\xcf')) return (await import('./binary/compound')).writeCompoundFile;
  if (head.startsWith('{\\rt')) return (await import('./rtf')).writeRtf;
  if (name === '') return undefined;
  if (/\.mht(ml)?$/.test(name) || /^MIME-Version:/im.test(head)) {
    return (await import('../mail/email')).writeEmail;
  }
  if (!name.endsWith('.txt')) return (await import('../html')).writeHtml;
  return (bytes, draft) => draft.write(decodeText(bytes));
}
