import type { DeclaredGrant } from './dialect';

/** A right that someone holds. An object on which no one holds any has one row, with no grantee. */
export interface HeldGrant {
  object: string;
  type: 'routine' | 'relation';
  /** As it follows ON in a GRANT. */
  target: string;
  privilege: string | null;
  /** A role's or login's plain name. */
  grantee: string | null;
  /** A DENY, or a grant that may be passed on. Neither is ever declared. */
  irregular: boolean;
}

/** The statements that leave tables with no grants, and each declared object with exactly its own. */
export function grantCorrections(
  held: HeldGrant[],
  declared: DeclaredGrant[],
  principal: (name: string) => string,
): string[] {
  const objects = new Map(held.map((grant) => [grant.target, grant]));
  return [...objects.values()].flatMap(({ object, type, target }) => {
    const roles = declared.find((grant) => grant.object === object)?.roles;
    // A routine that no migration made is someone else's to manage.
    if (type === 'routine' && roles === undefined) return [];

    const wanted = type === 'routine' ? 'EXECUTE' : 'SELECT';
    const missing = new Set(roles);
    const revokes: string[] = [];
    for (const { privilege, grantee, irregular } of held.filter((row) => row.target === target)) {
      if (grantee === null) continue;
      if (privilege === wanted && !irregular && roles?.includes(grantee)) missing.delete(grantee);
      else
        revokes.push(`REVOKE ${privilege ?? ''} ON ${target} FROM ${principal(grantee)} CASCADE`);
    }
    const grants = [...missing].map((role) => `GRANT ${wanted} ON ${target} TO ${principal(role)}`);
    return [...revokes, ...grants];
  });
}
