import { on } from 'node:events';
import { Readable, pipeline } from 'node:stream';
import busboy, { type Busboy, type FieldInfo, type FileInfo } from 'busboy';
import type { Request } from 'express';
import type { BodyLimits } from '../http/body-limits';
import { decodeBytes } from '../http/client-text';
import { readJsonText } from '../http/json';
import { Problem } from '../http/problem';
import { atMost, bodyOf, tooLarge } from '../http/request-body';

/** Room for the metadata part, the boundaries and the parts' headers. */
export const MULTIPART_OVERHEAD_BYTES = 256 * 1024;

export interface SentFile {
  name?: string;
  metadata?: string;
  content: AsyncIterable<Buffer>;
}

/** busboy streams a part that has a file name, and reads any other as text. */
type Part = { field: string } & (
  { stream: Readable; fileName?: string } | { text: string | undefined }
);

/** Reads as far as the start of the file. Its content ends only after the closing boundary. */
export async function readMultipart(request: Request, limits: BodyLimits): Promise<SentFile> {
  const parts = partsOf(request, limits);
  let part = await nextPart(parts);
  let metadata: string | undefined;
  if (part?.field === 'metadata') {
    metadata =
      'text' in part ? part.text : await readJsonText(chunksOf(part.stream), 'metadata', limits);
    if (metadata === undefined) throw tooLarge('metadata', limits.jsonBytes);
    part = await nextPart(parts);
  }

  if (part === undefined) throw invalid('The form has no part named "file".');
  if (part.field !== 'file') throw unexpected(part);
  if (!('stream' in part))
    throw invalid('The part "file" has no filename. With curl, write file=@PATH.');
  return { name: part.fileName, metadata, content: untilClosingBoundary(part.stream, parts) };
}

async function* untilClosingBoundary(
  file: Readable,
  parts: AsyncIterator<[Part]>,
): AsyncIterable<Buffer> {
  yield* chunksOf(file);
  const extra = await nextPart(parts);
  if (extra) throw unexpected(extra);
}

function partsOf(request: Request, limits: BodyLimits): AsyncIterator<[Part]> {
  let parser: Busboy;
  try {
    parser = busboy({
      headers: request.headers,
      // A name with a path is refused, like any other bad name, rather than silently cut.
      preservePath: true,
      defParamCharset: 'latin1',
      limits: { fieldSize: limits.jsonBytes, parts: 4 },
    });
  } catch (error) {
    throw asProblem(error);
  }
  const found = (part: Part): boolean => parser.emit('part', part);
  parser.on('field', (field: string, text: string, { valueTruncated }: FieldInfo) => {
    found({ field, text: valueTruncated ? undefined : text });
  });
  parser.on('file', (field: string, stream: Readable, { filename }: Partial<FileInfo>) => {
    // Its reader gets the error. A part that no one reads must not take the process down with it.
    stream.on('error', () => undefined);
    // Browsers and curl write a quotation mark in a name as %22.
    found({ field, stream, fileName: filename && decodeBytes(filename).replaceAll('%22', '"') });
  });
  // busboy may report a second error after the first has ended the reading.
  parser.on('error', () => undefined);

  const parts = on(parser, 'part', { close: ['close'] }) as AsyncIterator<[Part]>;
  const body = atMost(
    limits.uploadBytes + MULTIPART_OVERHEAD_BYTES,
    'The form',
    bodyOf(request, limits),
  );
  pipeline(Readable.from(body, { objectMode: false }), parser, () => undefined);
  request.res?.once('close', () => parser.destroy());
  return parts;
}

async function nextPart(parts: AsyncIterator<[Part]>): Promise<Part | undefined> {
  const next = await parts.next().catch((error: unknown) => Promise.reject(asProblem(error)));
  return next.done ? undefined : next.value[0];
}

async function* chunksOf(part: Readable): AsyncIterable<Buffer> {
  try {
    yield* part as AsyncIterable<Buffer>;
  } catch (error) {
    throw asProblem(error);
  }
}

function unexpected({ field }: Part): Problem {
  if (field === 'file') return invalid('Send one file in each request.');
  if (field === 'metadata') return invalid('Send "metadata" once, and before "file".');
  const shown = JSON.stringify(field || '').slice(0, 100);
  return new Problem('unknown_field', `The form has no part ${shown}. It takes: metadata, file.`);
}

function asProblem(error: unknown): Problem {
  return error instanceof Problem
    ? error
    : invalid(`The form is malformed: ${(error as Error).message}.`);
}

const invalid = (detail: string): Problem => new Problem('invalid_multipart', detail);
