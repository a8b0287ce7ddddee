import type { Download } from '@mailroom/documents';
import type { ReadOptions, Storage } from '@mailroom/storage';
import contentDisposition from 'content-disposition';
import type { Response } from 'express';
import { recordDownload } from '../audit/downloads';
import { ifMatch } from '../http/if-match';
import { Problem } from '../http/problem';
import { sendChunks, whileConnected } from '../http/send-chunks';

interface Disposition {
  type: 'attachment' | 'inline';
  /** The Content-Security-Policy. */
  policy: string;
}

/** Streams bytes that have passed the gate in a way that no browser will render or run. */
export function sendAttachment(
  response: Response,
  content: Download,
  storage: Storage,
): Promise<void> {
  return sendBytes(response, content, storage, {
    type: 'attachment',
    policy: "default-src 'none'; sandbox",
  });
}

export async function sendBytes(
  response: Response,
  content: Download,
  storage: Storage,
  { type, policy }: Disposition,
): Promise<void> {
  const { size, sha256, contentType } = content;
  const etag = `"${sha256}"`;
  // Some download managers resume with If-Match, and would otherwise join two versions' bytes.
  if (!ifMatch(response.req)(sha256)) {
    throw new Problem('content_changed', 'The content is no longer that of this ETag.');
  }
  const range = requestedRange(response, size, etag);
  await whileConnected(response, async (signal) => {
    const blob = await content.read(storage, { range, signal });
    await recordDownload(response, range !== undefined);
    if (range) {
      const last = range.offset + range.count - 1;
      response.status(206).setHeader('Content-Range', `bytes ${range.offset}-${last}/${size}`);
    }
    response
      .setHeader('Content-Type', contentType)
      .setHeader('Content-Length', blob.size)
      .setHeader('Content-Disposition', dispositionHeader(type, content.name))
      .setHeader('Content-Security-Policy', policy)
      .setHeader('Accept-Ranges', 'bytes')
      .setHeader('ETag', etag)
      .flushHeaders();

    if (response.req.method === 'HEAD') response.end();
    else await sendChunks(response, blob.chunks);
  });
}

/** RFC 6266, with a plain ASCII name for clients that cannot read the full one. */
function dispositionHeader(type: Disposition['type'], name: string): string {
  const fallback = name
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .replace(/[^ -~]|["%]/gu, '_');
  return contentDisposition(name, { type, fallback });
}

// HTTP lets a server answer with the whole content instead, as it does here for several ranges.
function requestedRange(response: Response, size: number, etag: string): ReadOptions['range'] {
  const { req: request } = response;
  const { range, 'if-range': ifRange = etag } = request.headers;
  if (!range?.startsWith('bytes=') || ifRange !== etag) return undefined;

  // The parser calls a suffix longer than the content unsatisfiable; RFC 9110 says it is all of it.
  if (Number(/^bytes=-(\d+)$/.exec(range)?.[1]) > size) {
    // No Content-Range can name all of an empty file.
    return size === 0 ? undefined : { offset: 0, count: size };
  }
  const ranges = request.range(size, { combine: true });
  if (ranges === -1) {
    response.setHeader('Content-Range', `bytes */${size}`);
    throw new Problem('range_not_satisfiable', `The content has ${size} bytes.`);
  }
  const only = typeof ranges === 'object' && ranges.length === 1 ? ranges[0] : undefined;
  return only && { offset: only.start, count: only.end - only.start + 1 };
}
