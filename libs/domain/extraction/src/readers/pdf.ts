import { Refusal, type Task } from '@mailroom/sandbox/child';
import { getDocument } from 'unpdf/pdfjs';
import type { ReadOptions } from '../formats';
import type { PageText } from '../page';
import { PdfScanner } from './pdf-scanner';

type PdfDocument = Awaited<ReturnType<typeof getDocument>['promise']>;

// A scan often has a little real text on top: a page number, a stamp, the scanner's own line.
const STAMP_CHARACTERS = 200;

export async function readPdf(task: Task<ReadOptions>): Promise<PageText[]> {
  const document = await open(task.bytes);
  task.allowance.checkPages(document.numPages);

  const pages: PageText[] = [];
  let scanner: PdfScanner | undefined;
  for (let number = 1; number <= document.numPages; number++) {
    const embedded: PageText = { text: await textLayer(document, number), source: 'embedded' };
    const length = visibleLength(embedded);
    if (length >= STAMP_CHARACTERS) {
      pages.push(embedded);
      continue;
    }
    scanner ??= await PdfScanner.open(task);
    const scanned = await scanner.read(number, { hasText: length > 0 });
    // The text layer is exact, so OCR must find clearly more than it holds.
    pages.push(scanned && visibleLength(scanned) > length * 1.25 ? scanned : embedded);
  }
  return pages;
}

async function open(bytes: Buffer): Promise<PdfDocument> {
  // PDF.js reads ahead, and leaves the promise unhandled when what it finds is damaged.
  process.on('unhandledRejection', () => undefined);
  try {
    // A copy, since PDF.js takes the buffer for its own.
    return await getDocument({ data: new Uint8Array(bytes), verbosity: 0 }).promise;
  } catch (error) {
    throw (error as Error).name === 'PasswordException' ? new Refusal('encrypted') : error;
  }
}

async function textLayer(document: PdfDocument, number: number): Promise<string> {
  const page = await document.getPage(number);
  const { items } = await page.getTextContent();
  page.cleanup();
  return items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join('');
}

function visibleLength({ text }: PageText): number {
  return text.replace(/[\s\p{C}]/gu, '').length;
}
