import {
  ConfigurationError,
  DependencyUnavailable,
  describeError,
  errorCode,
} from '@mailroom/runtime';

/** The SDK's default retries take 16 s. One quick retry covers a stale connection. */
export const RETRY_MS = 50;
export const CLIENT_OPTIONS = {
  retryOptions: { maxTries: 2, retryDelayInMs: RETRY_MS, maxRetryDelayInMs: RETRY_MS },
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

export interface CallLimits {
  timeoutMs?: number;
  signal?: AbortSignal;
}

/** Runs one call under a time limit. Whatever goes wrong at storage is StorageUnavailable. */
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
