import { createReadStream, createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { constants, createInflate } from 'node:zlib';
import { errorCode } from '@mailroom/runtime';
import { Obstructed } from './parts';
import type { Sink, Slice } from './seven-zip';
import { windowsOf } from './windows';

export const SLIDES_STREAM = 'PowerPoint Document';

// A compressed ExOleObjStg record: its type, its length, the length unpacked, and a zlib stream.
// eslint-disable-next-line no-control-regex
const RECORD = /\x10\0\x11\x10.{8}\x78[\x01\x5e\x9c\xda]/gs;
const MATCH_BYTES = 14;

/** Unlike Word and Excel, the older PowerPoint compresses embedded objects inside its main stream. */
export async function unpackSlideObjects(path: string, sink: Sink): Promise<void> {
  for (const { offset, bytes } of windowsOf(path, 0, MATCH_BYTES - 1)) {
    for (const { index } of bytes.toString('latin1').matchAll(RECORD)) {
      const length = Math.max(1, bytes.readUInt32LE(index + 4) - 4);
      await inflate({ path, start: offset + index + 12, length }, sink);
    }
  }
}

async function inflate({ path, start, length }: Slice, sink: Sink): Promise<void> {
  async function* counted(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
    for await (const chunk of chunks) {
      sink.count(chunk.length);
      yield chunk;
    }
  }
  await pipeline(
    createReadStream(path, { start, end: start + length - 1 }),
    // Some writers flush the stream, and never end it.
    createInflate({ finishFlush: constants.Z_SYNC_FLUSH }),
    counted,
    createWriteStream(sink.create('')),
  ).catch((error: unknown) => {
    throw errorCode(error)?.startsWith('Z_') ? new Obstructed('unreadable_container') : error;
  });
}
