import { ConfigurationError } from '@mailroom/runtime';
import { BACKGROUND_ROLE, SCHEMA, type Dialect, type Query } from './dialect';

/**
 * Puts back the roles and grants of the applied versions, which a dump does not hold. It refuses to
 * leave an owner who finds no tenant's rows, as a version would change none and report no error.
 */
export async function recoverRoles(
  { administration, recovery }: Dialect,
  query: Query,
): Promise<void> {
  const scripts = await query<{ grantees: string }>(
    `SELECT DISTINCT grantees FROM ${SCHEMA}.schema_script WHERE grantees <> ''`,
  );
  const granted = scripts.flatMap(({ grantees }) => grantees.toLowerCase().split(','));
  for (const role of new Set([BACKGROUND_ROLE, 'mailroom_process', ...granted])) {
    if (role !== 'public') await administration.ensureRole(query, role);
  }
  await recovery.restoreGrants?.(query);

  if (await recovery.crossesWorkspaces(query)) return;
  await recovery.joinBackground(query);
  if (await recovery.crossesWorkspaces(query)) return;
  throw new ConfigurationError(
    `The owner lacks the role ${BACKGROUND_ROLE} and cannot take it, so it would find no tenant's ` +
      `rows. Nothing was applied. As an administrator, ${recovery.remedy}`,
  );
}
