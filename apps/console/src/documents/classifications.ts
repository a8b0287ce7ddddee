import type { Document } from '@mailroom/client';

/** With their labels, lowest first. */
export const CLASSIFICATIONS: Record<Document['classification'], string> = {
  Public: 'Public',
  Internal: 'Internal',
  Confidential: 'Confidential',
  Restricted: 'Restricted',
};
