import type { Settings } from '@mailroom/runtime';

export const PATIENCE_SETTING = 'DEPENDENCY_WAIT_SECONDS';

/** How long a command that is meant to finish waits for something that is down. */
export function patienceMs(settings: Settings): number {
  return 1000 * settings.integer(PATIENCE_SETTING, { default: 20, min: 1, max: 86_400 });
}
