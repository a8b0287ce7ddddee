import type { AccessToken, TokenCredential } from '@azure/identity';
import { ConfigurationError, describeError, type Settings } from '@mailroom/runtime';
import { KeptToken } from './kept-token';

export const IDENTITY_KINDS = ['none', 'managed', 'workload'] as const;

export type IdentityKind = (typeof IDENTITY_KINDS)[number];
type TokenSource = (scope: string) => Promise<AccessToken>;

type Kind = Exclude<IdentityKind, 'none'>;

/** One named source of tokens. A chain of them could fall through to someone else's identity. */
export function tokenSource(kind: Kind, settings: Settings): TokenSource {
  const tokens = new Map<string, KeptToken>();
  let credential: Promise<TokenCredential> | undefined;

  const fetchToken = async (scope: string): Promise<AccessToken> => {
    const token = await (await (credential ??= load(kind, settings))).getToken(scope);
    if (token === null) throw new Error('an empty answer');
    return token;
  };
  return async (scope) => {
    const kept = tokens.get(scope) ?? new KeptToken(() => fetchToken(scope));
    tokens.set(scope, kept);
    try {
      return await kept.get();
    } catch (error) {
      if (error instanceof ConfigurationError) throw error;
      // Without its status, which would pass for an answer from the service that wants the token.
      throw new Error(`the ${kind} identity gave no token: ${describeError(error)}`);
    }
  };
}

async function load(kind: Kind, settings: Settings): Promise<TokenCredential> {
  // Only here, so that a process without an identity does not pay for loading it.
  const { ManagedIdentityCredential, WorkloadIdentityCredential } = await import('@azure/identity');
  if (kind === 'managed') {
    return new ManagedIdentityCredential({ clientId: settings.text('AZURE_CLIENT_ID') });
  }
  const required = (name: string): string => {
    const value = settings.text(name);
    if (value !== undefined) return value;
    throw new ConfigurationError(`A workload identity needs ${name}.`);
  };
  return new WorkloadIdentityCredential({
    clientId: required('AZURE_CLIENT_ID'),
    tenantId: required('AZURE_TENANT_ID'),
    tokenFilePath: required('AZURE_FEDERATED_TOKEN_FILE'),
  });
}
