export { emailWith } from './email';
export { compoundFileWith } from './compound-file';
export { docxWith, packageOf } from './office';
export { pdfWith } from './pdf';
export { SAVED_TYPES, savedFile } from './saved';
