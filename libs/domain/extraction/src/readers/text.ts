import { decodeText } from '@mailroom/inspection/encoding';
import type { PageText } from '../page';
import type { ReadTask } from '../reader';

export function readText({ bytes }: ReadTask): PageText[] {
  return [{ text: decodeText(bytes), source: 'embedded' }];
}
