import type { TokenCredential } from '@azure/identity';
import { ConfigurationError, Settings, describeError } from '@mailroom/runtime';

const KINDS = ['none', 'managed', 'workload'] as const;

export type IdentityKind = (typeof KINDS)[number];
export type Identity = TokenCredential;

/** Provisioning writes STORAGE_IDENTITY beside the URLs, so it may come from a file as they do. */
export function identityKind(settings: Settings): IdentityKind | undefined {
  const STORAGE_IDENTITY = settings.optionalSecret('STORAGE_IDENTITY');
  if (STORAGE_IDENTITY === undefined) return undefined;
  return new Settings({ STORAGE_IDENTITY }).choice('STORAGE_IDENTITY', KINDS, 'none');
}

/** One named source of tokens. A chain of them could fall through to someone else's identity. */
export function storageIdentity(kind: IdentityKind, settings: Settings): Identity | undefined {
  if (kind === 'none') return undefined;
  let credential: Promise<TokenCredential> | undefined;
  return {
    async getToken(scopes, options) {
      try {
        return await (await (credential ??= load(kind, settings))).getToken(scopes, options);
      } catch (error) {
        if (error instanceof ConfigurationError) throw error;
        // Without its status, which would pass for an answer from storage.
        throw new Error(`the ${kind} identity gave no token: ${describeError(error)}`);
      }
    },
  };
}

async function load(kind: 'managed' | 'workload', settings: Settings): Promise<TokenCredential> {
  // Only here, so that a process with SAS URLs does not pay for loading it.
  const { ManagedIdentityCredential, WorkloadIdentityCredential } = await import('@azure/identity');
  if (kind === 'managed') {
    return new ManagedIdentityCredential({ clientId: settings.text('AZURE_CLIENT_ID') });
  }
  const required = (name: string): string => {
    const value = settings.text(name);
    if (value !== undefined) return value;
    throw new ConfigurationError(`STORAGE_IDENTITY is workload, which needs ${name}.`);
  };
  return new WorkloadIdentityCredential({
    clientId: required('AZURE_CLIENT_ID'),
    tenantId: required('AZURE_TENANT_ID'),
    tokenFilePath: required('AZURE_FEDERATED_TOKEN_FILE'),
  });
}
