import { attributeOf, type XmlElement } from '@mailroom/inspection/parsers/xml';
import type { Draft } from '../../draft';
import type { Package } from '../package';
import { Relationships, type Relationship } from './relationships';

// Settings, a second copy of a drawing, what was deleted or moved away, and reading aids.
const UNSEEN = new Set([
  'tabs',
  'tabLst',
  'sdtPr',
  'pPrChange',
  'Fallback',
  'del',
  'moveFrom',
  'rt',
  'rPh',
]);
// Of a chart's data, a reader sees the names and not the numbers.
const CHART_NUMBERS = new Set(['numCache', 'numLit', 'externalData']);
const TEXT = new Set(['t', 'v', 'text']);
const LINE_ENDS = new Set(['p', 'cr', 'v', 'text']);
const CHARACTERS = new Map([
  ['tab', '\t'],
  ['ptab', '\t'],
  ['noBreakHyphen', '-'],
]);
const WITH_TEXT = new Set(['chart', 'chartUserShapes', 'diagramData']);
const WITH_FILE = new Set(['aFChunk', 'package', 'oleObject']);

/** The text of any part, and of all that it shows. Word, slides and drawings name things alike. */
export async function writePart(zip: Package, part: string, draft: Draft): Promise<void> {
  if (!zip.claim(part)) return;
  const relationships = await Relationships.of(zip, part);
  const shown = new Map<Relationship, Draft>();
  let unseenDepth = 0;
  let inText = false;

  await zip.walk(part, {
    open(element) {
      const { name } = element;
      if (unseenDepth > 0 || isUnseen(element)) {
        unseenDepth++;
        return;
      }
      inText = TEXT.has(name);
      writeMark(element, draft);
      const related = relationships.namedBy(element);
      if (related === undefined || shown.has(related)) return;
      if (related.kind === 'image') zip.addPicture(related.target, draft);
      if (WITH_TEXT.has(related.kind) || WITH_FILE.has(related.kind)) {
        shown.set(related, related.kind === 'aFChunk' ? draft.section() : draft.inset());
      }
    },
    close(name) {
      inText = false;
      if (unseenDepth > 0) unseenDepth--;
      else if (name === 'tc') draft.endCell();
      else if (name === 'tr') draft.breakRow();
      else if (LINE_ENDS.has(name)) draft.endLine();
    },
    text(text) {
      if (inText) draft.write(text);
    },
  });

  for (const [{ kind, target }, place] of shown) {
    if (WITH_TEXT.has(kind)) await writePart(zip, target, place);
    else if (zip.claim(target)) {
      zip.embedded.push({ member: target, name: kind === 'aFChunk' ? target : '', place });
    }
  }
}

function isUnseen(element: XmlElement): boolean {
  const isSlideNumber = element.name === 'fld' && attributeOf(element, 'type') === 'slidenum';
  return isSlideNumber || UNSEEN.has(element.name) || CHART_NUMBERS.has(element.name);
}

function writeMark(element: XmlElement, draft: Draft): void {
  switch (element.name) {
    case 'br':
      return attributeOf(element, 'type') === 'page' ? draft.breakPage() : draft.endLine();
    case 'pageBreakBefore':
      if (!/^(0|false|off)$/.test(attributeOf(element, 'val'))) draft.startPage();
      return;
    case 'tr':
      return draft.breakRow();
    case 'txbxContent':
      return draft.endLine();
    // WordArt, and a watermark.
    case 'textpath':
      return draft.inset().write(attributeOf(element, 'string'));
    default:
      return draft.write(CHARACTERS.get(element.name) ?? '');
  }
}
