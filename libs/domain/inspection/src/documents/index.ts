export { documentTypeOf } from './document-type';
export { examine } from './examine';
export type { Activity, Unpacking } from './activity';
export { decryptPdf, isEncryptedPdf } from './pdf/decrypt-pdf';
export { unpackDocument } from './unpack-document';
