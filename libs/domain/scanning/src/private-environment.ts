import type { Settings } from '@mailroom/runtime';

export const PRIVATE_ENVIRONMENTS = ['local', 'test', 'isolated'];

/** Why an engine that is no antivirus may not run here, if it may not. */
export function objectionToEnvironment(settings: Settings): string | undefined {
  if (settings.text('NODE_ENV')?.toLowerCase() === 'production') {
    return 'it never runs with NODE_ENV=production';
  }
  if (!PRIVATE_ENVIRONMENTS.includes(settings.text('DEPLOYMENT_ENVIRONMENT') ?? '')) {
    return `DEPLOYMENT_ENVIRONMENT must be one of ${PRIVATE_ENVIRONMENTS.join(', ')}`;
  }
  return undefined;
}
