import {
  EMBEDDED_BYTES,
  HEAD_BYTES,
  TAIL_BYTES,
  containerOf,
  firstEmbedded,
  type Container,
} from './containers';
import { UNKNOWN_TYPE, sniffContentType } from './content-type';
import { TextCheck, leadingText } from './text';

// Readers accept a PDF's header anywhere in its first kibibyte.
const PDF_HEADER_REACH = 1024;
// RTF, Outlook's winmail.dat, and the headers of an email or a mailbox.
const DOCUMENT = /^(\{\\rt|\x78\x9f\x3e\x22|(\xef\xbb\xbf)?\s*(From |[!-9;-~]{2,60}:))/;
const MAIL_HEADER = /^(MIME-Version|Content-Type|Content-Transfer-Encoding|From|Received):/im;

/** What signatures tell of a file. Nothing was parsed to learn it. */
export interface Outline {
  size: number;
  /** Final, unless the file may hold others. */
  contentType: string;
  container: Container | undefined;
  /** It may be a PDF, an email or RTF, which keep other files in ways of their own. */
  mayBeDocument: boolean;
  /** An archive's signature lies somewhere in it. */
  mayEmbedArchive: boolean;
}

export function mayHoldFiles({ container, mayBeDocument, mayEmbedArchive }: Outline): boolean {
  return container !== undefined || mayBeDocument || mayEmbedArchive;
}

/** Watches a file's bytes go by, in constant memory, so that one which holds no other is read once. */
export class Survey {
  private head: Buffer = Buffer.alloc(0);
  private tail: Buffer = Buffer.alloc(0);
  private size = 0;
  private mayEmbedArchive = false;
  private text: TextCheck | undefined;

  add(chunk: Buffer): void {
    if (!this.mayEmbedArchive) {
      const seam = Buffer.concat([
        this.tail.subarray(-EMBEDDED_BYTES),
        chunk.subarray(0, EMBEDDED_BYTES),
      ]);
      this.mayEmbedArchive = (firstEmbedded(seam) ?? firstEmbedded(chunk)) !== undefined;
    }
    this.tail = Buffer.concat([this.tail, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
    this.size += chunk.length;

    const missing = HEAD_BYTES - this.head.length;
    if (missing > 0) {
      this.head = Buffer.concat([this.head, chunk.subarray(0, missing)]);
      if (this.head.length === HEAD_BYTES) this.startTextCheck();
    }
    this.text?.add(chunk.subarray(missing));
  }

  /** Call it once, after the last byte. */
  async outline(): Promise<Outline> {
    const { head, tail, size, mayEmbedArchive } = this;
    if (head.length < HEAD_BYTES) this.startTextCheck();
    const sniffed = await sniffContentType(head);
    return {
      size,
      contentType: sniffed === 'text/plain' && !this.text?.passes ? UNKNOWN_TYPE : sniffed,
      container: containerOf(head, tail),
      mayBeDocument: mayBeDocument(head),
      mayEmbedArchive,
    };
  }

  private startTextCheck(): void {
    if (leadingText(this.head) === undefined) return;
    this.text = new TextCheck(this.head);
    this.text.add(this.head);
  }
}

function mayBeDocument(head: Buffer): boolean {
  if (head.subarray(0, PDF_HEADER_REACH + 5).includes('%PDF-')) return true;
  const text = head.toString('latin1');
  const start = DOCUMENT.exec(text)?.[0];
  if (start === undefined) return false;
  return start.endsWith(':') || start.endsWith(' ') ? MAIL_HEADER.test(text) : true;
}
