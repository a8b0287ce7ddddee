import { SaxesParser } from 'saxes';
import type { Chunks } from './bytes';
import { Damaged } from './activity';

const MAX_DEPTH = 10_000;
const PLAIN_ENCODING = /^(utf-?(8|16(le|be)?)|(us-)?ascii|iso-8859-\d+|windows-125\d)$/i;

/** Names come without their prefixes, which a writer is free to choose. */
export interface XmlElement {
  name: string;
  attributes: (readonly [name: string, value: string])[];
}

export interface XmlVisitor {
  open(element: XmlElement): void;
  close?(name: string): void;
  text?(text: string): void;
  instruction?(target: string, body: string): void;
}

export const attributeOf = ({ attributes }: XmlElement, wanted: string): string =>
  attributes.find(([name]) => name === wanted)?.[1] ?? '';

const localName = (name: string): string => name.slice(name.indexOf(':') + 1);

export function encodingOf(head: Buffer): 'utf-8' | 'utf-16le' | 'utf-16be' {
  if (head[0] === 0xff || (head[0] === 0x3c && head[1] === 0)) return 'utf-16le';
  return head[0] === 0xfe || head[0] === 0 ? 'utf-16be' : 'utf-8';
}

/** Throws unless the XML is well formed, and says the same to any parser. */
export async function walkXml(chunks: Chunks, visitor: XmlVisitor): Promise<void> {
  const parser = new SaxesParser({ position: false });
  let depth = 0;
  parser.on('xmldecl', ({ encoding = 'utf-8' }) => {
    if (!PLAIN_ENCODING.test(encoding)) throw new Damaged('The encoding is not known.');
  });
  parser.on('doctype', (doctype) => {
    if (doctype.includes('[')) throw new Damaged('Declarations could add to what is seen.');
  });
  parser.on('opentag', ({ name, attributes }) => {
    if (++depth > MAX_DEPTH) throw new Damaged('Elements nest too deeply.');
    visitor.open({
      name: localName(name),
      attributes: Object.entries(attributes).map(([key, value]) => [
        key.startsWith('xmlns') ? 'xmlns' : localName(key),
        value,
      ]),
    });
  });
  parser.on('closetag', ({ name }) => {
    depth--;
    visitor.close?.(localName(name));
  });
  parser.on('text', (text) => visitor.text?.(text));
  parser.on('cdata', (text) => visitor.text?.(text));
  parser.on('processinginstruction', ({ target, body }) => visitor.instruction?.(target, body));

  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const chunk of chunks) {
    decoder ??= new TextDecoder(encodingOf(chunk));
    parser.write(decoder.decode(chunk, { stream: true }));
  }
  parser.close();
}
