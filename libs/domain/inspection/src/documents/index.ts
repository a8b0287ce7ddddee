export { documentTypeOf } from './document-type';
export { examine } from './examine';
export type { Finding, Unpacking } from './finding';
export { decryptPdf, isEncryptedPdf } from './pdf/decrypt-pdf';
export { unpackDocument } from './unpack-document';
