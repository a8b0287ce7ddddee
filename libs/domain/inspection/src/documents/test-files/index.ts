export { emailWith } from './email';
export { compoundFileWith } from './compound-file';
export { docxWith, packageOf, type DocxOptions } from './office';
export { pdfWith, type PdfOptions } from './pdf';
export { SAVED_TYPES, savedFile } from './saved';
