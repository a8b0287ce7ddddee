import { join } from 'node:path';
import { installationRoot } from '@mailroom/local-services';

export const appsFolder = (): string => join(installationRoot(), 'dist', 'apps');
export const migrationsFolder = (): string => join(installationRoot(), 'migrations');
