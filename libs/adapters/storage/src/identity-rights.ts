import { randomUUID } from 'node:crypto';
import { BlobServiceClient } from '@azure/storage-blob';
import { QueueServiceClient } from '@azure/storage-queue';
import { errorCode } from '@mailroom/runtime';
import type { Identity } from './identity';
import type { StorageScope } from './resource';
import { CLIENT_OPTIONS, storageCall } from './storage-call';

type Attempt = (call: { abortSignal: AbortSignal }) => Promise<unknown>;

/** By right. Each names something that cannot exist, or only looks, so none changes anything. */
type Attempts = Record<string, Attempt>;

const WHOLE_ACCOUNT = 'list the whole account';

/**
 * How an identity's rights at a URL differ from a scope, worded to follow the setting's name.
 * A token does not state its rights, so each is tried. Adding a message or a blob cannot
 * be tried harmlessly.
 */
export async function identityMismatch(
  url: string,
  scope: StorageScope,
  identity: Identity,
): Promise<string | undefined> {
  const parsed = URL.parse(url);
  if (parsed?.protocol !== 'https:') return 'must be an https URL when STORAGE_IDENTITY is set';
  if (parsed.search !== '') return 'must have no signature when STORAGE_IDENTITY is set';
  if (!parsed.pathname.endsWith(`/${scope.name}`)) {
    return `is not for the ${scope.type} ${scope.name}`;
  }

  const account = new URL('.', parsed).href.replace(/\/$/, '');
  const attempts = (scope.type === 'container' ? onContainer : onQueue)(account, scope, identity);
  const flaws = await Promise.all(
    Object.entries(attempts).map(async ([right, attempt]) => {
      const allowed = await isAllowed(attempt);
      const needed = scope.rights.some((r) => r === right);
      if (allowed === undefined || allowed === needed) return [];
      return allowed
        ? `lets the identity ${right}, which it must not`
        : `does not let the identity ${right}, which it needs`;
    }),
  );
  return flaws.flat().join('; ') || undefined;
}

/** Undefined if storage turned the made-up receipt down, which it may do before it checks rights. */
async function isAllowed(attempt: Attempt): Promise<boolean | undefined> {
  try {
    await storageCall(attempt);
    return true;
  } catch (error) {
    const code = errorCode(error);
    if (code === 'BlobNotFound' || code === 'MessageNotFound') return true;
    if (code === 'AuthorizationPermissionMismatch') return false;
    if (code === 'InvalidQueryParameterValue') return undefined;
    throw error;
  }
}

function onContainer(url: string, { name }: StorageScope, identity: Identity): Attempts {
  const account = new BlobServiceClient(url, identity, CLIENT_OPTIONS);
  const container = account.getContainerClient(name);
  const prefix = `probe/${randomUUID()}`;
  const absent = container.getBlobClient(prefix);
  return {
    read: (call) => absent.getProperties(call),
    write: (call) => absent.setMetadata({}, call),
    delete: (call) => absent.delete(call),
    list: (call) => container.listBlobsFlat({ ...call, prefix }).next(),
    [WHOLE_ACCOUNT]: (call) => account.listContainers({ ...call, prefix: name }).next(),
  };
}

function onQueue(url: string, { name }: StorageScope, identity: Identity): Attempts {
  const account = new QueueServiceClient(url, identity, CLIENT_OPTIONS);
  const queue = account.getQueueClient(name);
  return {
    inspect: (call) => queue.getProperties(call),
    process: (call) => queue.deleteMessage(randomUUID(), 'AAAA', call),
    renew: (call) => queue.updateMessage(randomUUID(), 'AAAA', undefined, 0, call),
    [WHOLE_ACCOUNT]: (call) => account.listQueues({ ...call, prefix: name }).next(),
  };
}
