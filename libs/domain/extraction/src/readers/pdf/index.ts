import type { ReadTask, ReaderPage } from '../../reader';
import { loadEngine } from '../engine';
import { PdfDocument } from './document';
import { PageReader } from './page-reader';
import { startPdfium } from './pdfium';

export async function readPdf(task: ReadTask): Promise<ReaderPage[]> {
  const document = new PdfDocument(await loadEngine('pdfium.wasm', startPdfium), task.bytes);
  task.allowance.checkPages(document.pageCount);
  const reader = new PageReader(document, task);
  return Array.from({ length: document.pageCount }, (_, index) => reader.read(index));
}
