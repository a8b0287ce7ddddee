import { posix } from 'node:path';
import { attributeOf, type XmlElement, type XmlVisitor } from '@mailroom/inspection/parsers/xml';
import { Refusal } from '@mailroom/sandbox/child';
import type { Draft } from '../draft';
import { Package } from './package';

// Deleted text, a note's number, a comment's author, descriptions of shapes, and the like.
const UNSEEN =
  /^(tracked-changes|note-citation|creator|creator-initials|date-string|title|desc|ruby-text|number|binary-data|content-validations)$/;
const MARGIN = /^(header|footer)(-left|-first)?$/;
const REPEATS = new Map([
  ['table-row', 'number-rows-repeated'],
  ['table-cell', 'number-columns-repeated'],
]);
const MAX_SPACES = 100;

interface Places {
  body: Draft | undefined;
  notes?: Draft;
  header?: Draft;
  footer?: Draft;
}

/** What an open element does with the text inside it. */
interface Frame {
  draft: Draft | undefined;
  inParagraph: boolean;
  repeat?: Repeat;
}

/** A row or cell that stands for many. */
interface Repeat {
  count: number;
  into: Draft;
}

export async function writeOpenDocument(bytes: Buffer, draft: Draft): Promise<void> {
  const zip = await Package.open(bytes, draft);
  if (zip.has('meta-inf/manifest.xml')) {
    await zip.walk('meta-inf/manifest.xml', {
      open({ name }) {
        if (name === 'encryption-data') throw new Refusal('encrypted');
      },
    });
  }
  const header = draft.inset();
  const body = draft.section();
  const content = new Content(zip, { body, notes: draft.inset() });
  await zip.walk('content.xml', content);
  for (const [part, place] of content.objects) {
    await zip.walk(part, new Content(zip, { body: place }));
  }
  // The margins of sheets and slides hold little but placeholders.
  if (content.kind === 'text' && zip.has('styles.xml')) {
    await zip.walk('styles.xml', new Content(zip, { body: undefined, header, footer: draft }));
  }
}

/** Cells hold their text as it was last shown, so nothing is formatted here. */
class Content implements XmlVisitor {
  kind = '';
  /** Charts and other documents inside this one, each with its place. */
  readonly objects = new Map<string, Draft>();
  private readonly frames: Frame[] = [];
  private readonly breakingStyles = new Set<string>();
  private style = '';
  private previous = '';
  private pages = 0;

  constructor(
    private readonly zip: Package,
    private readonly places: Places,
  ) {}

  open(element: XmlElement): void {
    const { name } = element;
    if (this.previous === 'body') this.kind = name;
    this.previous = name;
    if (name === 'style') this.style = attributeOf(element, 'name');
    if (attributeOf(element, 'break-before') === 'page') this.breakingStyles.add(this.style);

    const parent = this.frames.at(-1) ?? { draft: undefined, inParagraph: false };
    const draft = this.placeOf(name, parent);
    const isInline = parent.inParagraph && draft === parent.draft && name !== 'frame';
    const frame: Frame = { draft, inParagraph: isInline || name === 'p' || name === 'h' };
    this.frames.push(frame);
    if (draft === undefined) return;

    this.writeMark(element, draft, parent);
    const count = Number(attributeOf(element, REPEATS.get(name) ?? ''));
    if (count > 1) {
      frame.repeat = { count, into: draft };
      frame.draft = draft.detached();
    }
  }

  text(text: string): void {
    const { draft, inParagraph } = this.frames.at(-1) ?? {};
    if (draft && inParagraph) draft.write(text.replace(/[ \t\r\n]+/g, ' '));
  }

  close(name: string): void {
    const { draft: own, repeat } = this.frames.pop() ?? {};
    if (own === undefined) return;
    if (repeat) writeRepeated(own.text(), name === 'table-row' ? '\n' : '\t', repeat);
    const draft = repeat?.into ?? own;
    if (name === 'p' || name === 'h') draft.endLine();
    if (name === 'table-cell') draft.endCell();
    if (name === 'table-row') draft.breakRow();
  }

  private placeOf(name: string, { draft, inParagraph }: Frame): Draft | undefined {
    const { body, notes, header, footer } = this.places;
    if (name === 'body') return body;
    if (MARGIN.test(name) && header) return (name.startsWith('h') ? header : footer)?.margin();
    // A title is also a chart's, and a field.
    const isShown = name === 'title' && (inParagraph || this.kind === 'chart');
    if (draft === undefined || (UNSEEN.test(name) && !isShown)) return undefined;
    if (name === 'page-number' && this.kind !== 'text') return undefined;
    // A comment's date stands outside its paragraphs, and so is not written.
    if (name === 'note-body' || name === 'annotation') return (notes ?? draft).inset();
    return draft;
  }

  private writeMark(element: XmlElement, draft: Draft, parent: Frame): void {
    const { name } = element;
    const isSheet = name === 'table' && this.kind === 'spreadsheet' && draft === this.places.body;
    if (isSheet || name === 'page') return this.startPage(element, draft);
    if (this.kind === 'text' && this.breakingStyles.has(attributeOf(element, 'style-name'))) {
      draft.startPage();
    }
    const target = (): string => posix.normalize(attributeOf(element, 'href')).toLowerCase();
    if (name === 'table-row') draft.breakRow();
    if (name === 'line-break' || (parent.inParagraph && /^(p|h|frame)$/.test(name))) {
      draft.endLine();
    }
    if (name === 'tab') draft.write('\t');
    if (name === 's') {
      const count = Math.min(Math.abs(Number(attributeOf(element, 'c'))) || 1, MAX_SPACES);
      draft.write(' '.repeat(count));
    }
    if (name === 'image') this.zip.addPicture(target(), draft);
    const object = name === 'object' && posix.join(target(), 'content.xml');
    if (object && this.zip.claim(object)) this.objects.set(object, draft.inset());
  }

  /** Each sheet and slide has its own comments after it. */
  private startPage(element: XmlElement, draft: Draft): void {
    if (this.pages++ > 0) draft.breakPage();
    const page = draft.inset();
    this.places.notes = draft.inset();
    if (element.name === 'table') page.write(attributeOf(element, 'name'));
    page.breakRow();
    this.frames.splice(-1, 1, { draft: page, inParagraph: false });
  }
}

/** An empty row is repeated to the end of its sheet, and costs nothing. */
function writeRepeated(text: string, separator: string, { count, into }: Repeat): void {
  if (text === '') return;
  into.budget.checkCharacters((text.length + 1) * count);
  into.write(text + (separator + text).repeat(count - 1));
}
