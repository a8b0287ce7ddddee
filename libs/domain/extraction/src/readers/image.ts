import { Picture } from '../pictures/picture';
import type { ReadTask, SlowPage } from '../reader';

export async function readImage({ bytes, allowance, ocr }: ReadTask): Promise<SlowPage[]> {
  const picture = await Picture.open(bytes, allowance);
  return Array.from({ length: picture.pageCount }, (_, page) => async () => ({
    text: await ocr.readBitmap(picture.bitmap(page)),
    source: 'ocr',
  }));
}
