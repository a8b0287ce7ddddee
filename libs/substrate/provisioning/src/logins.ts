import { createHash, randomBytes } from 'node:crypto';
import type { Administration, Query } from '@mailroom/database';
import { rolesOf, type Manifest } from '@mailroom/manifest';

interface LoginRequest {
  manifest: Manifest;
  ownerUrl: string;
  previousUrl: string | undefined;
  retire: boolean;
}

/**
 * Returns the app's DATABASE_URL. Logins are numbered, and a new password always comes with a new
 * login, so that replicas which still use the old one keep running.
 */
export async function provisionLogin(
  administration: Administration,
  query: Query,
  { manifest, ownerUrl, previousUrl, retire }: LoginRequest,
): Promise<string> {
  const url = new URL(ownerUrl);
  const prefix = loginPrefix(url.pathname.slice(1), manifest.app);
  const numberOf = (name: string): number =>
    name.startsWith(prefix) && /^\d+$/.test(name.slice(prefix.length))
      ? Number(name.slice(prefix.length))
      : 0;
  const existing = (await administration.listLogins(query)).filter((name) => numberOf(name) > 0);

  const previous = URL.parse(previousUrl ?? '');
  const keep = previous !== null && numberOf(previous.username) > 0;
  url.username = keep
    ? previous.username
    : prefix + String(Math.max(0, ...existing.map(numberOf)) + 1);
  // The fixed start satisfies servers that demand mixed kinds of character.
  url.password = keep ? previous.password : `Mr1-${randomBytes(24).toString('hex')}`;

  await administration.ensureLogin(query, {
    name: url.username,
    password: decodeURIComponent(url.password),
    roles: rolesOf(manifest),
  });
  for (const name of retire ? existing : []) {
    if (name !== url.username) await administration.dropLogin(query, name);
  }
  return url.href;
}

// Logins belong to the server, so the database's name keeps two installations apart.
function loginPrefix(database: string, app: string): string {
  const digest = createHash('sha256').update(database).digest('hex');
  const installation = /^[a-z][a-z0-9_]{0,19}$/.test(database)
    ? database
    : `db${digest.slice(0, 12)}`;
  return `${installation}_${app.replaceAll('-', '_')}_`;
}
