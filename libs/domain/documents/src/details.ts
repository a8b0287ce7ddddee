import { wordsOf, type RowOf } from '@mailroom/database';
import type { Fields } from './rows';

/** What an upload says of its document. */
export interface UploadDetails {
  /** Null for a new document, which must have a name. */
  documentId: string | null;
  name: string | null;
  externalId?: string | null;
  tags?: string[] | null;
  fields?: Fields | null;
}

/** The same, as the routines that accept an upload take it. */
export const UPLOAD_DETAILS = {
  documentId: 'uuid?',
  name: 'text?',
  words: 'json',
  externalId: 'text?',
  tags: 'json?',
  fields: 'text?',
} as const;

export function detailValues(details: UploadDetails): RowOf<typeof UPLOAD_DETAILS> {
  const { documentId, name, externalId = null, tags = null, fields } = details;
  const words = wordsOf(name ?? '');
  return {
    documentId,
    name,
    words,
    externalId,
    tags,
    fields: fields ? JSON.stringify(fields) : null,
  };
}
