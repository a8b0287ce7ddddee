import { ConfigurationError, describeError } from '@mailroom/runtime';
import type { Database } from './database';
import type { DeclaredGrant } from './dialect';
import { defineRoutine } from './routine';

/** The oldest schema that this release's apps work on. A test keeps it at the newest version. */
export const REQUIRED_SCHEMA_VERSION = 39;

export const describeSchema = defineRoutine(
  'describe_schema',
  { builtFor: 'integer' },
  { type: ['version', 'routine'], name: 'text', grantees: 'text' },
);

/** Refuses a schema that is too old or too new, and returns the grants that its migrations declared. */
export async function requireSchema(database: Database): Promise<DeclaredGrant[]> {
  const builtFor = REQUIRED_SCHEMA_VERSION;
  const scripts = await database.call(describeSchema, { builtFor }).catch((error: unknown) => {
    const fault = database.dialect.classify(error);
    if (fault === 'not_migrated') return [];
    if (fault === 'outdated') throw new ConfigurationError(describeError(error));
    if (fault !== 'denied') throw error;
    throw new ConfigurationError(
      `This login cannot read the schema's state (${describeError(error)}). Use the DATABASE_URL ` +
        'that `mailroom provision` writes.',
    );
  });

  const versions = scripts.filter(({ type }) => type === 'version');
  const version = Math.max(0, ...versions.map(({ name }) => parseInt(name, 10)));
  if (version < REQUIRED_SCHEMA_VERSION) {
    throw new ConfigurationError(
      `The schema is at version ${version}, and this release needs ${REQUIRED_SCHEMA_VERSION}. ` +
        'Run `mailroom migrate`.',
    );
  }
  return scripts
    .filter(({ type }) => type === 'routine')
    .map(({ name, grantees }) => ({ object: name, roles: grantees ? grantees.split(',') : [] }));
}
