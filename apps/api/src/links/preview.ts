import { buffer } from 'node:stream/consumers';
import type { Download } from '@mailroom/documents';
import { SNIFFED_BYTES, sniffContentType } from '@mailroom/inspection';
import type { Storage } from '@mailroom/storage';
import type { Response } from 'express';
import { sendAttachment, sendBytes } from '../documents/attachment';
import { whileConnected } from '../http/send-chunks';

// A closed list. SVG is an image too, and can hold scripts.
const RASTER_IMAGE = /^image\/(a?png|avif|bmp|gif|hei[cf]|jpeg|jxl|tiff|webp|x-icon)$/;

/** Inline for a PDF or a raster image, and otherwise an attachment. Its type must be the bytes' own. */
export function sendPreview(
  response: Response,
  content: Download,
  storage: Storage,
): Promise<void> {
  const policy = previewPolicy(content.contentType);
  return policy
    ? sendBytes(response, content, storage, { type: 'inline', policy })
    : sendAttachment(response, content, storage);
}

/** The same for a worker's file, whose recorded type is only what its handler said. */
export async function sendOutputPreview(
  response: Response,
  file: Download,
  storage: Storage,
): Promise<void> {
  if (file.size === 0) return sendAttachment(response, file, storage);
  await whileConnected(response, async (signal) => {
    const range = { offset: 0, count: Math.min(file.size, SNIFFED_BYTES) };
    const head = await file.read(storage, { range, signal });
    const contentType = await sniffContentType(await buffer(head.chunks));
    await (previewPolicy(contentType)
      ? sendPreview(response, { ...file, contentType }, storage)
      : sendAttachment(response, file, storage));
  });
}

/** A browser wraps either in a page of its own, with styles, and that page gets this policy. */
function previewPolicy(contentType: string): string | undefined {
  const base = "default-src 'none'; style-src 'unsafe-inline'";
  // No sandbox, since it forbids plug-ins, and a browser may count its PDF viewer as one.
  if (contentType === 'application/pdf') return `${base}; object-src 'self'`;
  return RASTER_IMAGE.test(contentType) ? `${base}; img-src 'self'; sandbox` : undefined;
}
