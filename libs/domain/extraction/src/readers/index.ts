import type { Format } from '../formats';
import type { Reader } from '../reader';
import { readerOf } from './draft';

/** Each file has a new process, which loads only the reader that it needs. */
export const READERS = {
  pdf: async () => (await import('./pdf')).readPdf,

  image: async () => (await import('./image')).readImage,

  openXml: async () => readerOf((await import('./office/embedded')).writeWithEmbedded),
  openDocument: async () => readerOf((await import('./office/open-document')).writeOpenDocument),
  compound: async () => readerOf((await import('./office/binary/compound')).writeCompoundFile),
  rtf: async () => readerOf((await import('./office/rtf')).writeRtf),
  html: async () => readerOf((await import('./html')).writeHtml),
  email: async () => readerOf((await import('./mail/email')).writeEmail),
  text: async () => (await import('./text')).readText,
} satisfies Record<Format, () => Promise<Reader>>;
