import type { Task } from '@mailroom/sandbox/child';
import { imageSize } from 'image-size';
import type { ReadOptions } from '../formats';
import type { PageText } from '../page';
import { Recognizer } from './recognizer';

export async function readImage(task: Task<ReadOptions>): Promise<PageText[]> {
  const { bytes, options, allowance } = task;
  const { width, height, orientation } = imageSize(bytes);
  allowance.checkPixels(width, height);
  const recognizer = await Recognizer.start(options.languageFiles);
  return [recognizer.read(bytes, orientation)];
}
