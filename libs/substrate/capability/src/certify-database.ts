import {
  requireSchema,
  type Authority,
  type Database,
  type DeclaredGrant,
  type Right,
} from '@mailroom/database';
import { rolesOf, type Manifest } from '@mailroom/manifest';
import { ConfigurationError } from '@mailroom/runtime';

const FLAWS_SHOWN = 5;

/** Refuses to go on unless the login's effective permissions are exactly the manifest's. */
export async function certifyDatabase(database: Database, manifest: Manifest): Promise<void> {
  const declared = await requireSchema(database);
  const authority = await database.dialect.inspectAuthority(database.query);
  const roles = rolesOf(manifest);

  const flaws = [
    ...forbidden(authority, roles, declared).map((flaw) => `${flaw}, which it must not`),
    ...missing(authority, roles, declared).map((flaw) => `${flaw}, which it needs`),
  ];
  if (flaws.length === 0) return;

  const more = flaws.length > FLAWS_SHOWN ? `; and ${flaws.length - FLAWS_SHOWN} more` : '';
  throw new ConfigurationError(
    `${manifest.app}'s login ${authority.login} ${flaws.slice(0, FLAWS_SHOWN).join('; ')}${more}. ` +
      'Run `mailroom provision`, and use the DATABASE_URL that it writes for this app.',
  );
}

function forbidden(authority: Authority, roles: string[], declared: DeclaredGrant[]): string[] {
  const isOurs = ({ object, action, type }: Right): boolean => {
    const grant = declared.find((candidate) => candidate.object === object);
    // A routine that no migration has given to anyone else is ours if our role holds it.
    if (grant === undefined) return type === 'routine';
    return ['execute', 'select'].includes(action) && grant.roles.some((r) => roles.includes(r));
  };
  return [
    ...authority.powers,
    ...authority.roles
      .filter((role) => !roles.includes(role))
      .map((role) => `holds the role ${role}`),
    ...authority.rights
      .filter((right) => right.outsideRoles || !isOurs(right))
      .map(
        ({ action, object, outsideRoles }) =>
          `can ${action} ${object}${outsideRoles ? ' by a direct grant' : ''}`,
      ),
  ];
}

function missing(authority: Authority, roles: string[], declared: DeclaredGrant[]): string[] {
  return [
    ...roles
      .filter((role) => !authority.roles.includes(role))
      .map((role) => `lacks the role ${role}`),
    ...declared
      .filter((grant) => grant.roles.some((role) => roles.includes(role)))
      .filter((grant) => !authority.rights.some(({ object }) => object === grant.object))
      .map((grant) => `cannot use ${grant.object}`),
  ];
}
