import { extname } from 'node:path/posix';

const MAX_STEM_BYTES = 200;
const MAX_EXTENSION_BYTES = 20;
// What some file system refuses or reads as a path, and what makes a listing lie.
const UNSAFE = /[<>:"/\\|?*\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]|[. ]$/gu;

/** The number keeps versions apart, and leaves no name hidden, or reserved as CON is on Windows. */
export function exportedName(number: number, name: string): string {
  const safe = name.replace(UNSAFE, '_');
  const extension = Buffer.byteLength(extname(safe)) > MAX_EXTENSION_BYTES ? '' : extname(safe);
  const stem = safe.slice(0, safe.length - extension.length);
  // It writes only whole characters.
  const { read } = new TextEncoder().encodeInto(stem, new Uint8Array(MAX_STEM_BYTES));
  return `v${number}-${stem.slice(0, read)}${extension}`.replace(UNSAFE, '_');
}
