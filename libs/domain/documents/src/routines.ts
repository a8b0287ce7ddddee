import { batched, defineRoutine } from '@mailroom/database';
import { UPLOAD_DETAILS } from './details';
import { CLASSIFICATIONS, DOCUMENT_SUMMARY } from './rows';

export const documentRoutines = {
  acceptUpload: batched(
    defineRoutine(
      'accept_upload',
      {
        workspaceId: 'uuid',
        ...UPLOAD_DETAILS,
        blobId: 'uuid',
        size: 'bigint',
        sha256: 'text',
        contentType: 'text',
        keyHash: 'text?',
        correlationId: 'uuid',
      },
      {
        outcome: [
          'accepted',
          'replayed',
          'key_reused',
          'not_found',
          'suspended',
          'deleted',
          'expired',
        ],
        documentId: 'uuid?',
        jobId: 'uuid?',
      },
    ),
  ),
  findEarlierRequest: defineRoutine(
    'find_earlier_request',
    { workspaceId: 'uuid', keyHash: 'text' },
    { documentId: 'uuid', sha256: 'text?' },
  ),
  rescan: defineRoutine(
    'rescan_document',
    { workspaceId: 'uuid', documentId: 'uuid', keyHash: 'text?', correlationId: 'uuid' },
    { outcome: ['accepted', 'replayed', 'found_malicious', 'not_found'], jobId: 'uuid?' },
  ),
  update: defineRoutine(
    'update_document',
    {
      workspaceId: 'uuid',
      documentId: 'uuid',
      revision: 'integer',
      name: 'text',
      words: 'json',
      classification: CLASSIFICATIONS,
      tags: 'json',
      fields: 'text',
      isRelabelled: 'boolean',
      ownExpiresAt: 'timestamp?',
      legalHold: 'boolean',
    },
    {
      outcome: ['updated', 'overtaken', 'not_found'],
      updatedAt: 'timestamp?',
      expiresAt: 'timestamp?',
    },
  ),
  read: defineRoutine(
    'read_documents',
    { keys: 'json', onlyWithVerdict: 'boolean' },
    DOCUMENT_SUMMARY,
  ),
};
