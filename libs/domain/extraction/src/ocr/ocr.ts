import type { Task } from '@mailroom/sandbox/child';
import type { ReadOptions } from '../formats';
import type { Ocr } from '../reader';
import { Recognizer, grayImage } from '../readers/recognizer';

/** The engine starts with the first picture, since most files have none. */
export function createOcr({ options }: Task<ReadOptions>): Ocr {
  let recognizer: Promise<Recognizer> | undefined;
  const readPicture = async (bytes: Uint8Array): Promise<string> =>
    (await (recognizer ??= Recognizer.start(options.languageFiles))).read(bytes).text;
  return {
    readPicture,
    readBitmap: ({ width, height, data }) => readPicture(grayImage(width, height, data)),
  };
}
