/* eslint-disable no-control-regex -- Word marks a document's structure with control characters. */
import type { CompoundFile } from '@mailroom/inspection/parsers/compound-file';
import { Refusal } from '@mailroom/sandbox/child';
import type { Draft } from '../../draft';
import { streamOf } from './streams';
import { ENDS_FIRST_ON_PAGE, charactersOf, structureAt } from './word-characters';

// Positions in the file's header (MS-DOC 2.5).
const VERSION = 0x02;
const FLAGS = 0x0a;
const STORY_LENGTHS = 0x4c;
const MARGIN_STARTS = 0xf2;

const LAST_OLD_VERSION = 105;
const IS_ENCRYPTED = 0x100;
const USES_SECOND_TABLE = 0x200;
// The notes' separators come first. Each section then has these six.
const MARGINS = ['header', 'header', 'footer', 'footer', 'header', 'footer'];

/** A DOC of Word 97 or later. */
export function writeWord(file: CompoundFile, draft: Draft): void {
  const main = streamOf(file, 'worddocument') ?? Buffer.alloc(0);
  const flags = main.readUInt16LE(FLAGS);
  if (flags & IS_ENCRYPTED) throw new Refusal('encrypted');
  if (main.readUInt16LE(VERSION) <= LAST_OLD_VERSION) {
    throw new Refusal('unsupported_type', 'The file is from Word 95 or earlier.');
  }
  const table = streamOf(file, flags & USES_SECOND_TABLE ? '1table' : '0table');
  if (table === undefined) throw new Refusal('corrupt');

  const characters = charactersOf(main, table);
  let end = 0;
  const [body = '', footnotes = '', margins = '', , comments = '', endnotes = '', ...boxes] =
    Array.from({ length: 8 }, (_, index) =>
      characters.slice(end, (end += main.readUInt32LE(STORY_LENGTHS + 4 * index))),
    );
  const starts = structureAt(MARGIN_STARTS, main, table);
  const writeMargins = (kind: string): void => {
    for (let index = MARGINS.length; 4 * index + 12 <= starts.length; index++) {
      if (MARGINS[index % MARGINS.length] !== kind) continue;
      const from = starts.readUInt32LE(4 * index);
      const to = starts.readUInt32LE(4 * index + 4);
      draft.budget.spendUnpacked(Math.max(0, to - from));
      writeStory(margins.slice(from, to), draft.margin());
    }
  };

  writeMargins('header');
  writeStory(body, draft.section());
  for (const story of [...boxes, footnotes, endnotes, comments]) writeStory(story, draft.inset());
  writeMargins('footer');
}

function writeStory(story: string, draft: Draft): void {
  // A row ends with a second cell mark.
  const paragraphs = withoutFieldCodes(story).matchAll(/([^\r\x07\x10]*)(\x07\x07|.|$)/gs);
  for (const [, paragraph = '', end] of paragraphs) {
    if (end === ENDS_FIRST_ON_PAGE) draft.startPage();
    for (const [index, text] of paragraph.split('\f').entries()) {
      if (index > 0) draft.breakPage();
      const spelt = text.replaceAll('\x1e', '-').replace(/[\v\x0e]/g, '\n');
      draft.write(spelt.replace(/[\0-\x08\x0f-\x1f]/g, ''));
    }
    if (end === '\x07\x07') draft.breakRow();
    else if (end === '\x07') draft.endCell();
    else draft.endLine();
  }
}

/** A field is its code and then its result, each of which may hold fields. */
function withoutFieldCodes(story: string): string {
  const hasResult: boolean[] = [];
  let inCode = 0;
  return story.replace(/[\x13-\x15]|[^\x13-\x15]+/g, (token) => {
    if (token === '\x13') {
      hasResult.push(false);
      inCode++;
    } else if (token === '\x14' || token === '\x15') {
      if (hasResult.pop() === false) inCode--;
      if (token === '\x14') hasResult.push(true);
    } else if (inCode === 0) return token;
    return '';
  });
}
