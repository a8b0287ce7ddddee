import { defineRoutine } from '@mailroom/database';

export const registerJobKind = defineRoutine(
  'register_job_kind',
  {
    kind: 'text',
    queue: 'text',
    roleName: 'text',
    onAbandon: 'text?',
    onRetry: 'text?',
    onlyIf: 'text?',
    output: 'text?',
    facts: 'json',
    maxAttempts: 'integer?',
    dispatchWindow: 'integer?',
    state: 'text?',
    oneAtATime: 'boolean',
  },
  {},
);

export const listJobKinds = defineRoutine(
  'list_job_kinds',
  {},
  { kind: 'text', state: ['enabled', 'paused', 'disabled'] },
);
