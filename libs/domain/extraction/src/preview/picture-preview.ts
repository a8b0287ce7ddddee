import { MagickFormat } from '@imagemagick/magick-wasm';
import type { Task } from '@mailroom/sandbox/child';
import { Picture } from '../pictures/picture';
import type { PreviewOptions } from './options';

export async function previewPicture(task: Task<PreviewOptions>): Promise<Buffer> {
  const picture = await Picture.open(task.bytes, task.allowance);
  // Sizes are rounded up, which could take an exact one over the limit.
  return picture.draw(0, { side: task.options.side - 0.5 }, (image) => {
    // A photo's metadata may say where it was taken.
    image.strip();
    image.quality = 80;
    return image.write(MagickFormat.Jpeg, (data) => Buffer.from(data));
  });
}
