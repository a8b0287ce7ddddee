import { POSITION, defineRoutine } from '@mailroom/database';

export const searchRoutines = {
  propose: defineRoutine(
    'propose_documents',
    { workspaceId: 'uuid', terms: 'json', ...POSITION },
    { id: 'uuid', createdAt: 'timestamp' },
  ),
  match: defineRoutine(
    'match_documents',
    { workspaceId: 'uuid', ids: 'json', terms: 'json' },
    {
      id: 'uuid',
      term: 'integer',
      isInName: 'boolean',
      hits: 'integer',
      size: 'integer',
      part: 'integer?',
    },
  ),
  readExcerpts: defineRoutine(
    'read_excerpts',
    { workspaceId: 'uuid', parts: 'json' },
    { id: 'uuid', page: 'integer', text: 'text' },
  ),
};
