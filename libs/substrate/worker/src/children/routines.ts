import { defineRoutine } from '@mailroom/database';
import { LEASE_KEY } from '@mailroom/lease';

const DEFAULT_LIMITS = { storedBytes: 'bigint', backlog: 'integer' } as const;
const REFUSAL = { refusal: 'text?', detail: 'text?' } as const;

export const childRoutines = {
  measureRoom: defineRoutine(
    'measure_room_for_children',
    { ...LEASE_KEY, documents: 'integer', bytes: 'bigint', ...DEFAULT_LIMITS },
    { ...REFUSAL, freeDocuments: 'integer', freeBytes: 'bigint' },
  ),
  complete: defineRoutine(
    'complete_with_documents',
    { ...LEASE_KEY, children: 'json', ...DEFAULT_LIMITS, handlerRevision: 'integer' },
    { held: 'boolean', ...REFUSAL },
  ),
};
