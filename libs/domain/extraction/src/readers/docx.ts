import { Refusal, type Task } from '@mailroom/sandbox/child';
import { unzipSync } from 'fflate';
import { SaxesParser, type SaxesTagNS } from 'saxes';
import type { ReadOptions } from '../formats';
import type { PageText } from '../page';
import { decodeText } from '../plain-text';

const PART = /^word\/(document|header|footer|footnotes|endnotes)\d*\.xml$/;
const MAX_XML_BYTES = 200_000_000;
// No XML text can hold a form feed, so it is free to mark a page's end.
const PAGE_BREAK = '\f';
// Tab stops, a second copy of a text box, and text that was deleted or moved away.
const UNSEEN = new Set(['pPr', 'Fallback', 'del', 'moveFrom']);
const CHARACTERS = new Map([
  ['tab', '\t'],
  ['br', '\n'],
  ['cr', '\n'],
  ['noBreakHyphen', '-'],
]);

/** A DOCX has no pages until it is laid out, so only the author's page breaks divide it. */
export function readDocx({ bytes, allowance }: Task<ReadOptions>): PageText[] {
  let xmlBytes = 0;
  const parts = unzipSync(bytes, {
    filter: ({ name, originalSize }) => {
      if (!PART.test(name)) return false;
      xmlBytes += originalSize;
      if (xmlBytes > MAX_XML_BYTES) throw new Refusal('too_large');
      return true;
    },
  });
  const read = (...kinds: string[]): string[] =>
    Object.entries(parts)
      .filter(([name]) => kinds.some((kind) => name.startsWith(`word/${kind}`)))
      .map(([, xml]) => textOf(xml));

  const [body] = read('document');
  if (body === undefined) throw new Refusal('corrupt');
  const pages = [...new Set([...read('header'), body, ...read('footnotes', 'endnotes', 'footer')])]
    .filter((text) => text.trim() !== '')
    .join('')
    .split(PAGE_BREAK);
  allowance.checkPages(pages.length);
  return pages.map((text) => ({ text: text.trim(), source: 'embedded' }));
}

function textOf(xml: Uint8Array): string {
  const parser = new SaxesParser({ xmlns: true });
  let text = '';
  let unseenDepth = 0;
  let inText = false;

  parser.on('opentag', (tag) => {
    if (unseenDepth > 0 || UNSEEN.has(tag.local)) unseenDepth++;
    else if (tag.local === 't') inText = true;
    else text += isPageBreak(tag) ? PAGE_BREAK : (CHARACTERS.get(tag.local) ?? '');
  });
  parser.on('closetag', ({ local }) => {
    inText = false;
    if (unseenDepth > 0) unseenDepth--;
    else if (local === 'p') text += '\n';
  });
  parser.on('text', (run) => {
    if (inText) text += run;
  });
  parser.write(decodeText(Buffer.from(xml.buffer, xml.byteOffset, xml.length))).close();
  return text;
}

function isPageBreak({ local, attributes }: SaxesTagNS): boolean {
  return local === 'br' && Object.values(attributes).some(({ value }) => value === 'page');
}
