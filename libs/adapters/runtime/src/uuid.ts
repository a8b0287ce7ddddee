import { createHash } from 'node:crypto';

/** The same name always gives the same UUID. It is of version 8, which RFC 9562 leaves for such uses. */
export function uuidOf(name: string): string {
  const hex = createHash('sha256').update(name).digest('hex');
  return hex.replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5');
}
