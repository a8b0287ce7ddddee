import type { Request } from 'express';

/**
 * Whether the request's If-Match, if it has one, allows the value of an ETag. A weak tag counts
 * too: a proxy that compresses the response marks its ETag so.
 */
export function ifMatch({ headers }: Request): (value: string | number) => boolean {
  const tags = (headers['if-match'] ?? '*').split(',').map((tag) => tag.replace(/W\/|["\s]/g, ''));
  return (value) => tags.includes('*') || tags.includes(String(value));
}
