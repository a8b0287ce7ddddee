export { emailWith } from './email';
export { docxWith, type DocxOptions } from './office';
export { pdfWith, type PdfOptions } from './pdf';
