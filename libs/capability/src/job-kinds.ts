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
    defaultAttempts: 'integer',
    dispatchWindow: 'integer?',
    state: 'text?',
    oneAtATime: 'boolean',
  },
  {},
);

/** A kind with a schedule has its own twin of a `JOB_…` setting, which wins over that one. */
export function kindSetting(kind: string, jobSetting: string): string {
  return jobSetting.replace(/^JOB/, kind.toUpperCase().replaceAll('-', '_'));
}

export const listJobKinds = defineRoutine(
  'list_job_kinds',
  {},
  { kind: 'text', state: ['enabled', 'paused', 'disabled'] },
);
