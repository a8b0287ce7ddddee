import { finished } from 'node:stream/promises';
import { decodeText } from '@mailroom/inspection/encoding';
import { SAXParser } from 'parse5-sax-parser';
import type { Draft } from './draft';

const UNSEEN = /^(script|style|template|iframe|noembed|noframes|noscript|xml)$/;
const PREFORMATTED = /^(pre|textarea|listing|xmp|plaintext)$/;
const BLOCK =
  /^(address|article|aside|blockquote|body|br|button|caption|center|d[dlt]|details|dialog|div|fieldset|figcaption|figure|footer|form|h[1-6r]|header|legend|li|main|nav|[ou]l|option|p|pre|section|select|summary|text|textarea|title)$/;
const CHUNK_CHARACTERS = 64 * 1024;

export const writeHtml = (bytes: Buffer, draft: Draft): Promise<void> =>
  writeMarkup(decodeText(bytes), draft);

/** It builds no tree, which would take thirty times the page's size, and long for a deep one. */
export async function writeMarkup(html: string, draft: Draft): Promise<void> {
  const parser = new SAXParser();
  let unseen = 0;
  let preformatted = 0;
  let drawings = 0;
  let isLineEmpty = true;
  let space = '';

  const pass = (name: string, step: number): void => {
    if (UNSEEN.test(name)) unseen = Math.max(0, unseen + step);
    if (PREFORMATTED.test(name)) preformatted = Math.max(0, preformatted + step);
    if (name === 'svg') drawings = Math.max(0, drawings + step);
    if (unseen > 0) return;
    if (name === 'tr' || name === 'table') draft.breakRow();
    else if (name === 'td' || name === 'th') draft.endCell();
    else if (!BLOCK.test(name)) return;
    // A cell's first paragraph stays on the line of its row.
    else if (!isLineEmpty) draft.endLine();
    isLineEmpty = true;
  };
  parser.on('startTag', ({ tagName, selfClosing }) => {
    // Only in SVG is <script/> complete. Elsewhere its code follows.
    pass(tagName, selfClosing && (drawings > 0 || tagName === 'svg') ? 0 : 1);
  });
  parser.on('endTag', ({ tagName }) => pass(tagName, -1));
  parser.on('text', ({ text }) => {
    if (unseen > 0) return;
    const spaced = preformatted > 0 ? text : text.replace(/[ \t\n\f\r]+/g, ' ');
    const words = preformatted > 0 ? text : spaced.replace(/^ | $/g, '');
    if (spaced !== words && spaced.startsWith(' ')) space = ' ';
    if (words === '') return;
    draft.write(isLineEmpty ? words : space + words);
    space = spaced !== words && spaced.endsWith(' ') ? ' ' : '';
    isLineEmpty = false;
  });

  for (let at = 0; at < html.length; at += CHUNK_CHARACTERS) {
    await new Promise((done) => parser.write(html.slice(at, at + CHUNK_CHARACTERS), done));
  }
  await finished(parser.end());
}
