/** What an engine concluded about exactly the bytes that it was given. */
export type Verdict =
  | { status: 'clean' }
  | { status: 'malicious'; signature: string }
  | { status: 'unscannable'; reason: 'encrypted' | 'limits_exceeded' | 'empty' };

/** `no_verdict` is a failed attempt: the same bytes may get a verdict next time. */
export type ScanResult =
  Verdict | { status: 'no_verdict'; category: 'timeout' | 'scanner_error'; detail: string };

export interface EngineIdentity {
  name: string;
  version: string;
  signatureVersion: string | null;
  /** Absent if the engine gives no date, as clamd does without the official signatures. */
  signaturesBuiltAt?: Date;
}

/**
 * A malware scanner, and its injection token. Every method throws `DependencyUnavailable` when the
 * scanner cannot be reached, and the signal's reason when that aborts.
 */
export abstract class ScanEngine {
  /** Proves that the engine works and is safe to trust. Throws `ConfigurationError` if unsafe. */
  abstract certify(signal: AbortSignal): Promise<void>;

  /** Cheap enough to call for every verdict. */
  abstract identify(signal: AbortSignal): Promise<EngineIdentity>;

  /**
   * An error from `content` is rethrown as it is. Only `clean` promises that `content` was read to
   * its end; an engine that stops early closes the iterator.
   */
  abstract scan(content: AsyncIterable<Buffer>, signal: AbortSignal): Promise<ScanResult>;
}
