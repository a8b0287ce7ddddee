import { Refusal, checkLimit } from '@mailroom/sandbox/child';
import { MAX_TEXT_BYTES } from '../page';
import type { Ocr, Reader, ReaderPage } from '../reader';

const PAGE_BREAK = Symbol('page break');
const MAX_UNPACKED_BYTES = 1_000_000_000;
// Short strings cost many times their length until they are joined.
const JOIN_AFTER = 4096;

type Picture = () => Promise<Buffer>;
type Piece = string | Picture | typeof PAGE_BREAK;

/** Puts the text of one kind of file into a draft. */
export type Writer = (bytes: Buffer, draft: Draft) => void | Promise<void>;

/** What a file has cost so far, with all the files inside it. */
class Budget {
  private characters = 0;
  private unpackedBytes = 0;

  checkCharacters(more: number): void {
    checkLimit('text_too_large', this.characters + more, MAX_TEXT_BYTES, 'characters or more');
  }

  spendCharacters(count: number): void {
    this.checkCharacters(count);
    this.characters += count;
  }

  spendUnpacked(bytes: number): void {
    this.unpackedBytes += bytes;
    checkLimit('too_large', this.unpackedBytes, MAX_UNPACKED_BYTES, 'unpacked bytes or more');
  }
}

/** A document's text as it is found: a line to a paragraph or row, and a tab between cells. */
export class Draft {
  private readonly pieces: (Piece | Draft)[] = [];
  private recent: string[] = [];
  /** Held back until more text comes, so that empty paragraphs and cells leave nothing. */
  private separator = '';
  private isRowEmpty = true;

  constructor(
    readonly budget: Budget,
    private readonly kind: 'paged' | 'inset' | 'margin' = 'paged',
  ) {}

  write(text: string): void {
    if (text === '') return;
    this.budget.spendCharacters(this.separator.length + text.length);
    if (this.recent.push(this.separator, text) > JOIN_AFTER) this.settle();
    this.separator = '';
    this.isRowEmpty = false;
  }

  endLine(): void {
    this.separator = '\n';
  }

  endCell(): void {
    if (!this.isRowEmpty) this.separator = '\t';
  }

  /** Call it at both ends of a row. */
  breakRow(): void {
    this.endLine();
    this.isRowEmpty = true;
  }

  breakPage(): void {
    if (this.kind === 'paged') this.add(PAGE_BREAK);
    this.breakRow();
  }

  /** For a paragraph that must be first on its page, and may be so already. */
  startPage(): void {
    const last = this.pieces.at(-1) ?? PAGE_BREAK;
    if (this.recent.length > 0 || last !== PAGE_BREAK) this.breakPage();
  }

  addPicture(load: Picture): void {
    this.add(load);
  }

  /** A place here, on lines of its own, that can be written to later. */
  section(): Draft {
    return this.child(this.kind === 'paged' ? 'paged' : 'inset');
  }

  /** A section that stays on this page. */
  inset(): Draft {
    return this.child('inset');
  }

  /** An inset for a header or footer. One that repeats an earlier one is left out. */
  margin(): Draft {
    return this.child('margin');
  }

  /** A draft that is no part of the document, under the same budget. */
  detached(): Draft {
    return new Draft(this.budget, 'inset');
  }

  text(): string {
    return textOf([...this.flatten()]);
  }

  *flatten(margins = new Set<string>()): Generator<Piece> {
    this.settle();
    for (const piece of this.pieces) {
      if (!(piece instanceof Draft)) yield piece;
      else if (piece.kind === 'margin') yield* unlessRepeated([...piece.flatten(margins)], margins);
      else yield* piece.flatten(margins);
    }
  }

  private child(kind: Draft['kind']): Draft {
    const child = new Draft(this.budget, kind);
    child.endLine();
    this.add(child);
    this.endLine();
    return child;
  }

  private add(piece: Piece | Draft): void {
    this.budget.spendCharacters(1);
    this.settle();
    this.pieces.push(piece);
  }

  private settle(): void {
    if (this.recent.length > 0) this.pieces.push(this.recent.join(''));
    this.recent = [];
  }
}

const textOf = (pieces: Piece[]): string =>
  pieces
    .filter((piece) => typeof piece === 'string')
    .join('')
    .trim();

function unlessRepeated(pieces: Piece[], seen: Set<string>): Piece[] {
  const text = textOf(pieces);
  if (seen.has(text)) return pieces.filter((piece) => typeof piece !== 'string');
  seen.add(text);
  return pieces;
}

export function readerOf(write: Writer): Reader {
  return async ({ bytes, allowance, ocr }) => {
    const draft = new Draft(new Budget());
    await write(bytes, draft);
    const pieces = [...draft.flatten(), PAGE_BREAK] as const;
    const ends = pieces.flatMap((piece, index) => (piece === PAGE_BREAK ? index : []));
    allowance.checkPages(ends.length);
    return ends.map((end, index) => pageOf(pieces.slice(ends[index - 1] ?? 0, end), ocr));
  };
}

function pageOf(pieces: Piece[], ocr: Ocr): ReaderPage {
  const embedded = textOf(pieces);
  const pictures = pieces.filter((piece) => typeof piece === 'function');
  if (pictures.length === 0) return { text: embedded, source: 'embedded' };
  return async () => {
    const texts = [embedded];
    for (const load of pictures) {
      try {
        texts.push((await ocr.readPicture(await load())).trim());
      } catch (error) {
        // A picture that cannot be shown does not spoil the text around it.
        if (!(error instanceof Refusal)) throw error;
      }
    }
    const text = texts.filter((part) => part !== '').join('\n');
    return { text, source: embedded === '' && text !== '' ? 'ocr' : 'embedded' };
  };
}
