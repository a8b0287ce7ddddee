import { isUuid } from '@mailroom/database';
import { ConfigurationError, type Settings } from '@mailroom/runtime';

export interface OidcSettings {
  issuer: string;
  audiences: string[];
  /** Unset, the issuer's discovery document names it. */
  jwksUrl: string | undefined;
  workspaceClaim: string;
  /** Workspace ids by the claim's value. Unset, the value is the id. */
  workspaces: Map<string, string> | undefined;
  roleClaim: string;
  adminRoles: string[];
  memberRoles: string[];
}

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Whoever can change the keys on their way can sign in as anyone. */
export function isSafeForKeys(text: string): boolean {
  const url = URL.parse(text);
  if (url === null || url.username || url.password) return false;
  return url.protocol === 'https:' || (url.protocol === 'http:' && LOOPBACK.test(url.hostname));
}

/** Undefined if the API is to accept keys alone. */
export function readOidcSettings(settings: Settings): OidcSettings | undefined {
  const issuer = safeUrl(settings, 'OIDC_ISSUER');
  if (issuer === undefined) {
    const stray = settings.names().find((name) => name.startsWith('OIDC_'));
    if (stray) throw new ConfigurationError(`${stray} is set, so OIDC_ISSUER must be too.`);
    return undefined;
  }
  if (/[?#]|\/\.well-known\//.test(issuer)) {
    throw new ConfigurationError(
      "OIDC_ISSUER must be the tokens' `iss`, with no query, fragment or /.well-known/ path.",
    );
  }

  const adminRoles = list(settings, 'OIDC_ADMIN_ROLES', 'admin');
  const memberRoles = list(settings, 'OIDC_MEMBER_ROLES', 'member');
  const both = adminRoles.find((role) => memberRoles.includes(role));
  if (both !== undefined) {
    throw new ConfigurationError(
      `OIDC_ADMIN_ROLES and OIDC_MEMBER_ROLES must not both hold ${JSON.stringify(both)}.`,
    );
  }
  return {
    issuer,
    audiences: list(settings, 'OIDC_AUDIENCE'),
    jwksUrl: safeUrl(settings, 'OIDC_JWKS_URL'),
    workspaceClaim: settings.text('OIDC_WORKSPACE_CLAIM') ?? 'workspace_id',
    workspaces: workspaceMap(settings),
    roleClaim: settings.text('OIDC_ROLE_CLAIM') ?? 'roles',
    adminRoles,
    memberRoles,
  };
}

function safeUrl(settings: Settings, name: string): string | undefined {
  const text = settings.text(name);
  if (text === undefined || isSafeForKeys(text)) return text;
  throw new ConfigurationError(
    `${name} must be an https URL with no credentials. Plain http is for loopback only.`,
  );
}

function list(settings: Settings, name: string, fallback = ''): string[] {
  const values = (settings.text(name) ?? fallback).split(',').map((value) => value.trim());
  if (!values.includes('')) return values;
  throw new ConfigurationError(`${name} must hold one or more values, with commas between them.`);
}

function workspaceMap(settings: Settings): Map<string, string> | undefined {
  if (settings.text('OIDC_WORKSPACE_MAP') === undefined) return undefined;
  const workspaces = new Map<string, string>();
  for (const pair of list(settings, 'OIDC_WORKSPACE_MAP')) {
    const [, value = '', id = ''] = /^(.+?) *= *([^=]+)$/.exec(pair) ?? [];
    if (!isUuid(id) || workspaces.has(value)) {
      throw new ConfigurationError(
        `OIDC_WORKSPACE_MAP must hold VALUE=WORKSPACE_ID pairs, each value once. See ${JSON.stringify(pair)}.`,
      );
    }
    workspaces.set(value, id);
  }
  return workspaces;
}
