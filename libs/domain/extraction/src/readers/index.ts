import type { Reader } from '../reader';

/** Each file has a new process, which loads only the reader that it needs. */
export const READERS = {
  pdf: async () => (await import('./pdf')).readPdf,

  image: async () => (await import('./image')).readImage,

  docx: async () => (await import('./docx')).readDocx,
  text: async () => (await import('./text')).readText,
} satisfies Record<string, () => Promise<Reader>>;
