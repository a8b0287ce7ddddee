import { Refusal, isOutOfMemory, type Task } from '@mailroom/sandbox/child';
import type { Format, ReadOptions } from './formats';
import type { PageText } from './page';
import { EngineFault } from './readers/engine';

type Reader = (task: Task<ReadOptions>) => PageText[] | Promise<PageText[]>;

// Each file has a new process, which loads only the reader that it needs.
const READERS: Record<Format, () => Promise<Reader>> = {
  pdf: async () => (await import('./readers/pdf')).readPdf,
  image: async () => (await import('./readers/image')).readImage,
  tiff: async () => (await import('./readers/tiff')).readTiff,
  docx: async () => (await import('./readers/docx')).readDocx,
};

/** The half of extraction that runs in the sandbox. */
export async function readDocument(task: Task<ReadOptions>): Promise<PageText[]> {
  const read = await READERS[task.options.format]();
  let pages: PageText[];
  try {
    pages = await read(task);
  } catch (error) {
    if (error instanceof Refusal || error instanceof EngineFault || isOutOfMemory(error))
      throw error;
    // A reader depends on nothing but the bytes, so it would fail on them again.
    throw new Refusal('corrupt');
  }
  if (pages.length === 0) throw new Refusal('corrupt');
  return pages;
}
