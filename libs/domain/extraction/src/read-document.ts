import { Refusal, isOutOfMemory, type Task } from '@mailroom/sandbox/child';
import type { ReadOptions } from './formats';
import { createOcr } from './ocr/ocr';
import type { PageText } from './page';
import type { Reader } from './reader';
import { READERS } from './readers';
import { EngineFault } from './readers/engine';

/** The half of extraction that runs in the sandbox. */
export async function readDocument(task: Task<ReadOptions>): Promise<PageText[]> {
  const read: Reader = await READERS[task.options.format]();
  const pages: PageText[] = [];
  try {
    for (const page of await read({ ...task, ocr: createOcr(task) })) {
      pages.push(typeof page === 'function' ? await page() : page);
    }
  } catch (error) {
    if (error instanceof Refusal || error instanceof EngineFault || isOutOfMemory(error))
      throw error;
    // A reader depends on nothing but the bytes, so it would fail on them again.
    throw new Refusal('corrupt');
  }
  if (pages.length === 0) throw new Refusal('corrupt');
  return pages;
}
