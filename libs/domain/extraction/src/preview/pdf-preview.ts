import type { Task } from '@mailroom/sandbox/child';
import { loadEngine } from '../readers/engine';
import { PdfDocument } from '../readers/pdf/document';
import { drawPng } from '../readers/pdf/draw';
import { startPdfium } from '../readers/pdf/pdfium';
import type { PreviewOptions } from './options';

// Print is sharpest, and small, as a PNG. A scan or a photo is ten times smaller as a JPEG.
const LARGEST_PNG_BYTES = 400_000;

export async function previewPdf(task: Task<PreviewOptions>): Promise<Buffer> {
  const document = new PdfDocument(await loadEngine('pdfium.wasm', startPdfium), task.bytes);
  const png = document.withPage(0, (page) => drawPng(page, task.options.side));
  if (png.length <= LARGEST_PNG_BYTES) return png;
  return (await import('./picture-preview')).previewPicture({ ...task, bytes: png });
}
