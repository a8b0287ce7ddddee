import {
  STORED_PART,
  defineRoutine,
  pagesOf,
  readParts,
  type Database,
  type RowOf,
} from '@mailroom/database';
import type { GatedVersion } from './rows';

export const readText = defineRoutine(
  'read_text',
  { workspaceId: 'uuid', versionId: 'uuid', from: 'integer' },
  STORED_PART,
);

type Parts = RowOf<typeof STORED_PART>[];

export type TextAnswer =
  { outcome: 'json'; body: string } | { outcome: 'long_json'; chunks: AsyncIterable<string> };

/** `{"pages"}` as JSON. A long text is read as it is sent, and passes the gate again for each chunk. */
export async function findText(
  database: Database,
  { workspaceId, id: versionId }: GatedVersion,
): Promise<TextAnswer | undefined> {
  const read = (from: number): Promise<Parts> =>
    database.call(readText, { workspaceId, versionId, from });
  const start = await read(0);
  if (start[0] === undefined) return undefined;
  if (start.length === start[0].partCount) {
    return { outcome: 'json', body: JSON.stringify({ pages: pagesOf(start) }) };
  }
  const batches = readParts(async (from) => (from === 0 ? start : read(from)));
  return { outcome: 'long_json', chunks: jsonOf(batches) };
}

async function* jsonOf(batches: AsyncIterable<Parts>): AsyncGenerator<string> {
  let openPage: number | undefined;
  for await (const parts of batches) {
    let chunk = '';
    for (const { number, source, text } of parts) {
      if (number !== openPage) {
        chunk += openPage === undefined ? '{"pages":[' : '"},';
        chunk += `{"number":${number},"source":"${source}","text":"`;
        openPage = number;
      }
      chunk += JSON.stringify(text).slice(1, -1);
    }
    yield chunk;
  }
  yield '"}]}';
}
