import { STORED_PART, defineRoutine } from '@mailroom/database';
import { LEASE_KEY } from '@mailroom/lease';
import { TRIGGERS } from './rule';

export const automationRoutines = {
  save: defineRoutine(
    'save_automation',
    {
      workspaceId: 'uuid',
      automationId: 'uuid',
      revision: 'integer?',
      name: 'text',
      fact: TRIGGERS,
      conditions: 'text',
      steps: 'text',
      readsText: 'boolean',
      enabled: 'boolean',
      includeRescans: 'boolean',
      destinationIds: 'json',
      maxRules: 'integer',
    },
    { outcome: ['saved', 'stale', 'too_many', 'unknown_destination'] },
  ),
  delete: defineRoutine(
    'delete_automation',
    { workspaceId: 'uuid', automationId: 'uuid' },
    { deleted: 'boolean' },
  ),
  readTrialSubject: defineRoutine(
    'read_trial_subject',
    { workspaceId: 'uuid', documentId: 'uuid', fact: TRIGGERS, withText: 'boolean' },
    { subject: 'text', hasHappened: 'boolean' },
  ),
  begin: defineRoutine('begin_automation', LEASE_KEY, {
    fact: TRIGGERS,
    occurredAt: 'timestamp',
    remainder: 'text?',
    subject: 'text',
    revision: 'integer',
    digest: 'text',
  }),
  readText: defineRoutine('read_automation_text', { ...LEASE_KEY, from: 'integer' }, STORED_PART),
  commit: defineRoutine(
    'commit_automation',
    {
      ...LEASE_KEY,
      revision: 'integer',
      digest: 'text',
      classification: 'text?',
      tags: 'json?',
      fields: 'text?',
      runs: 'json',
      deliveries: 'json',
      unfinished: 'text?',
      postponed: 'text?',
    },
    { outcome: ['committed', 'subject_changed', 'lease_lost'] },
  ),
};
