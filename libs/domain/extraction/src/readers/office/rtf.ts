import { canDecode, decodeAs } from '@mailroom/inspection/encoding';
import { Bytes } from '@mailroom/inspection/parsers/bytes';
import { tokensOf } from '@mailroom/inspection/parsers/rtf';
import { Refusal } from '@mailroom/sandbox/child';
import type { Draft } from '../draft';

const MAX_DEPTH = 10_000;
// Groups with nothing for a reader. So is any that starts with \*, unless it is named below.
const UNSEEN =
  /^(fonttbl|colortbl|stylesheet|info|pict|fldinst|sp|shprslt|nonshppict|nonesttables|listtext|pntext|xe|tc|(a?ftn(sepc?|cn)))$/;
const SEEN_DESPITE_STAR = /^(footnote|annotation|shpinst|do|nesttableprops)$/;
const CHARACTERS = new Map(
  Object.entries({
    tab: '\t',
    emdash: '—',
    endash: '–',
    emspace: ' ',
    enspace: ' ',
    qmspace: ' ',
    bullet: '•',
    lquote: '‘',
    rquote: '’',
    ldblquote: '“',
    rdblquote: '”',
    zwj: '\u200d',
    zwnj: '\u200c',
    '~': '\u00a0',
    _: '-',
  }),
);
const BREAKS = new Map<string, 'endLine' | 'endCell' | 'breakRow' | 'breakPage' | 'startPage'>([
  ['par', 'endLine'],
  ['line', 'endLine'],
  ['sect', 'endLine'],
  ['column', 'endLine'],
  ['\n', 'endLine'],
  ['\r', 'endLine'],
  ['cell', 'endCell'],
  ['nestcell', 'endCell'],
  ['row', 'breakRow'],
  ['nestrow', 'breakRow'],
  ['page', 'breakPage'],
  ['pagebb', 'startPage'],
]);
const CODE_PAGE_BY_CHARSET: Record<number, number> = {
  0: 1252,
  77: 10000,
  128: 932,
  129: 949,
  134: 936,
  136: 950,
  161: 1253,
  162: 1254,
  163: 1258,
  177: 1255,
  178: 1256,
  186: 1257,
  204: 1251,
  222: 874,
  238: 1250,
};

/** What a group inherits, and may change until it ends. */
interface Group {
  draft: Draft | undefined;
  font: number | undefined;
  isDeleted: boolean;
  /** How many characters follow a Unicode one, for readers that have no Unicode. */
  substitutes: number;
}

export function writeRtf(bytes: Buffer, draft: Draft): void {
  new RtfText(draft).read(bytes);
}

class RtfText {
  private readonly header: Draft;
  private readonly notes: Draft;
  private readonly outer: Group[] = [];
  private readonly fontCodePages = new Map<number | undefined, number | undefined>();
  private group: Group;
  private codePage = 1252;
  private defaultFont: number | undefined;
  /** A character for each byte. One character of the text may take two. */
  private undecoded = '';
  private toSkip = 0;
  private isStarred = false;

  constructor(private readonly root: Draft) {
    this.header = root.inset();
    this.group = { draft: root.section(), font: undefined, isDeleted: false, substitutes: 1 };
    this.notes = root.inset();
  }

  read(bytes: Buffer): void {
    for (const token of tokensOf(Bytes.of(bytes))) {
      if (token.kind === 'text') this.addBytes(token.text.replace(/[\r\n]/g, ''));
      else if (token.kind === 'word') this.obey(token.word, token.parameter);
      else if (token.kind !== 'binary') {
        this.decode();
        this.toSkip = 0;
        if (token.kind === 'close') this.group = this.outer.pop() ?? this.group;
        else if (this.outer.push({ ...this.group }) > MAX_DEPTH) break;
        if (this.outer.length === 0) return;
      }
    }
    throw new Refusal('corrupt');
  }

  private addBytes(text: string): void {
    if (this.group.draft) this.undecoded += text.slice(this.toSkip);
    this.toSkip = Math.max(0, this.toSkip - text.length);
  }

  private decode(): void {
    if (this.undecoded === '') return;
    const ofFont = this.fontCodePages.get(this.group.font ?? this.defaultFont);
    this.write(decodeAs(Buffer.from(this.undecoded, 'latin1'), String(ofFont ?? this.codePage)));
    this.undecoded = '';
  }

  private write(text: string): void {
    if (!this.group.isDeleted) this.group.draft?.write(text);
  }

  private obey(word: string, parameter: number | undefined): void {
    if (word.startsWith("'"))
      return this.addBytes(Buffer.from(word.slice(1), 'hex').toString('latin1'));
    if (/^[\\{}]$/.test(word)) return this.addBytes(word);
    this.decode();
    this.group.draft &&= this.placeOf(word, this.group.draft);
    this.isStarred = word === '*';
    this.setProperty(word, parameter);

    const end = BREAKS.get(word);
    if (end && parameter !== 0 && !this.group.isDeleted) this.group.draft?.[end]();
    this.write(word === 'u' ? String.fromCharCode(parameter ?? 0) : (CHARACTERS.get(word) ?? ''));
    this.toSkip = word === 'u' ? this.group.substitutes : 0;
  }

  private placeOf(word: string, draft: Draft): Draft | undefined {
    if (UNSEEN.test(word) || (this.isStarred && !SEEN_DESPITE_STAR.test(word))) return undefined;
    if (/^header[lrf]?$/.test(word)) return this.header.margin();
    if (/^footer[lrf]?$/.test(word)) return this.root.margin();
    if (word === 'footnote' || word === 'annotation') return this.notes.inset();
    return word === 'shptxt' || word === 'dptxbxtext' ? draft.inset() : draft;
  }

  private setProperty(word: string, parameter = 1): void {
    const { group } = this;
    if (word === 'f') group.font = parameter;
    if (word === 'uc') group.substitutes = Math.max(0, parameter);
    if (word === 'deleted') group.isDeleted = parameter !== 0;
    if (word === 'plain') {
      group.font = undefined;
      group.isDeleted = false;
    }
    if (word === 'deff') this.defaultFont = parameter;
    if (word === 'mac') this.codePage = 10000;
    if (word === 'ansicpg' && canDecode(String(parameter))) this.codePage = parameter;
    if (word === 'fcharset') this.fontCodePages.set(group.font, CODE_PAGE_BY_CHARSET[parameter]);
  }
}
