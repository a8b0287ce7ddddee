import {
  ConfigurationError,
  DependencyUnavailable,
  describeError,
  errorCode,
} from '@mailroom/runtime';

/** The SDK's default retries take 16 s. One quick retry covers a stale connection. */
export const CLIENT_OPTIONS = {
  retryOptions: { maxTries: 2, retryDelayInMs: 50, maxRetryDelayInMs: 50 },
};

/** The SDK has no timeout of its own. */
export const CALL_TIMEOUT_MS = 8000;

export class StorageUnavailable extends DependencyUnavailable {
  constructor(
    detail: string,
    /** Azure's own status and code, where it answered at all. */
    readonly status?: number,
    readonly code?: string,
  ) {
    super('storage', detail);
  }
}

interface CallLimits {
  timeoutMs?: number;
  signal?: AbortSignal;
}

/** Runs one SDK call under a time limit. Whatever goes wrong at storage is StorageUnavailable. */
export async function storageCall<Result>(
  call: (options: { abortSignal: AbortSignal }) => Promise<Result>,
  { timeoutMs = CALL_TIMEOUT_MS, signal }: CallLimits = {},
): Promise<Result> {
  signal?.throwIfAborted();
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const timer = setTimeout(abort, timeoutMs);
  signal?.addEventListener('abort', abort);
  try {
    return await call({ abortSignal: controller.signal });
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof ConfigurationError) throw error;
    if (controller.signal.aborted) throw new StorageUnavailable(`no answer in ${timeoutMs} ms`);
    throw unavailable(error);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  }
}

/** A `catch` handler that swallows only the given answers from Azure. */
export function ignoring(...codes: string[]): (error: unknown) => void {
  return (error) => {
    if (!codes.includes(errorCode(error) ?? '')) throw error;
  };
}

function unavailable(error: unknown): StorageUnavailable {
  const { statusCode, details } = error as {
    statusCode?: number;
    details?: { errorCode?: string };
  };
  if (statusCode === undefined) return new StorageUnavailable(describeError(error));
  // Only the code: Azure's message may quote the request, and with it the signature.
  const code = details?.errorCode ?? errorCode(error);
  return new StorageUnavailable(`it answered ${statusCode} ${code ?? ''}`.trim(), statusCode, code);
}

/** Keeps one SDK client for as long as its URL stays the same. */
export function clientFor<Client>(
  url: () => string,
  create: (url: string) => Client,
): () => Client {
  let current: { url: string; client: Client } | undefined;
  return () => {
    const latest = url();
    if (current?.url !== latest) current = { url: latest, client: create(latest) };
    return current.client;
  };
}
