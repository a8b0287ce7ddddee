import { defineRoutine } from '@mailroom/database';

export const listJobKinds = defineRoutine(
  'list_job_kinds',
  {},
  { kind: 'text', state: ['enabled', 'paused', 'disabled'] },
);
