import { Refusal, type Task } from '@mailroom/sandbox/child';
import type { Question, ReadOptions } from './formats';
import { createOcr } from './ocr/ocr';
import { checkTextSize, tidy, type PageText } from './page';
import type { Reader, ReaderPage } from './reader';
import { READERS } from './readers';
import { EngineFault, blamingFile } from './readers/engine';

/** The half of extraction that runs in the sandbox. */
export function readDocument(task: Task<ReadOptions>): (question: Question) => Promise<unknown> {
  let pages: ReaderPage[] | undefined;

  return async (question) => {
    const read: Reader = await READERS[task.options.format]();
    return blamingFile(async () => {
      pages ??= await read({ ...task, ocr: createOcr(task) });
      return question === 'pages' ? quickPages(pages) : await slowPage(pages[question]);
    });
  };
}

const tidied = ({ text, source }: PageText): PageText => ({ text: tidy(text), source });

function quickPages(pages: ReaderPage[]): (PageText | null)[] {
  if (pages.length === 0) throw new Refusal('corrupt');
  const quick = pages.map((page) => (typeof page === 'function' ? null : tidied(page)));
  checkTextSize(quick);
  return quick;
}

async function slowPage(page: ReaderPage | undefined): Promise<PageText> {
  if (page === undefined) throw new EngineFault('The reader listed other pages this time.');
  return tidied(typeof page === 'function' ? await page() : page);
}
