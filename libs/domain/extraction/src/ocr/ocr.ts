import type { Task } from '@mailroom/sandbox/child';
import type { ReadOptions } from '../formats';
import type { Bitmap, Ocr } from '../reader';
import type { Recognizer } from './recognizer';

/** The engines start with the first picture, since most files have none. */
export function createOcr({ options, allowance }: Task<ReadOptions>): Ocr {
  let recognizer: Recognizer | undefined;

  const readBitmap = async (bitmap: Bitmap): Promise<string> => {
    if (bitmap.data.every((shade) => shade === bitmap.data[0])) return '';
    recognizer ??= await (await import('./recognizer')).Recognizer.start(options.languageFiles);
    return recognizer.read(bitmap);
  };
  const readPicture = async (bytes: Uint8Array): Promise<string> => {
    const { Picture } = await import('../pictures/picture');
    return readBitmap((await Picture.open(bytes, allowance)).bitmap());
  };
  return { readBitmap, readPicture };
}
