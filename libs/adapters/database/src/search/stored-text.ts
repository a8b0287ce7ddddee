import type { RowOf } from '../shape';
import { pagesOf } from './text-parts';

/** The columns of a routine that reads a text's next parts. */
export const STORED_PART = {
  readingId: 'uuid',
  partCount: 'integer',
  number: 'integer',
  source: ['embedded', 'ocr'],
  text: 'text',
} as const;

type StoredPart = RowOf<typeof STORED_PART>;
type ReadFrom = (from: number) => Promise<StoredPart[]>;

class TextChanged extends Error {
  override readonly name = 'TextChanged';

  constructor() {
    super('The text was replaced, or its gate closed, while it was being read.');
  }
}

/** A text, about a megabyte at a time. It throws rather than end early or mix two readings. */
export async function* readParts(read: ReadFrom): AsyncGenerator<StoredPart[]> {
  let first: StoredPart | undefined;
  for (let from = 0; from < (first?.partCount ?? 1);) {
    const parts = await read(from);
    first ??= parts[0];
    if (first === undefined || parts[0]?.readingId !== first.readingId) throw new TextChanged();
    yield parts;
    from += parts.length;
  }
}

export async function readPages(
  read: ReadFrom,
): Promise<Pick<StoredPart, 'number' | 'text' | 'source'>[]> {
  const parts: StoredPart[] = [];
  for await (const batch of readParts(read)) parts.push(...batch);
  return pagesOf(parts);
}
