import type { PageText } from '../page';
import { decodeText } from '../plain-text';
import type { ReadTask } from '../reader';

export function readText({ bytes }: ReadTask): PageText[] {
  return [{ text: decodeText(bytes), source: 'embedded' }];
}
