import { ApiHeader } from '@nestjs/swagger';
import type { Request } from 'express';
import { Problem } from './problem';

export const ApiIfMatch = (): MethodDecorator =>
  ApiHeader({ name: 'If-Match', required: false, description: 'The ETag that was last read.' });

export const revisionMismatch = (what: string): Problem =>
  new Problem('revision_mismatch', `The ${what} has changed since that ETag. Read it again.`);

/**
 * Whether the request's If-Match, if it has one, allows the value of an ETag. A weak tag counts
 * too: a proxy that compresses the response marks its ETag so.
 */
export function ifMatch({ headers }: Request): (value: string | number) => boolean {
  const tags = (headers['if-match'] ?? '*').split(',').map((tag) => tag.replace(/W\/|["\s]/g, ''));
  return (value) => tags.includes('*') || tags.includes(String(value));
}
