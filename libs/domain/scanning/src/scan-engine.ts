import type { Inspection } from '@mailroom/inspection';

export type Unscannable =
  'encrypted' | 'limits_exceeded' | 'empty' | 'unreadable_container' | 'needs_antivirus';

/** What an engine concluded about exactly the bytes that it was given. */
export type Verdict =
  | { status: 'clean' }
  | { status: 'malicious'; signature: string }
  | { status: 'unscannable'; reason: Unscannable };

/** A failed attempt: the same bytes may get a verdict next time. */
export interface NoVerdict {
  status: 'no_verdict';
  category: 'timeout' | 'scanner_error';
  detail: string;
}

export type ScanResult = Verdict | NoVerdict;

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
  /** What its `clean` needs besides: that containers were unpacked, or every file examined too. */
  abstract readonly reliesOn: 'nothing' | 'unpacking' | 'examination';

  /** Proves that the engine works and is safe to trust. Throws `ConfigurationError` if unsafe. */
  abstract certify(signal: AbortSignal): Promise<void>;

  /** Cheap enough to call for every verdict. */
  abstract identify(signal: AbortSignal): Promise<EngineIdentity>;

  /**
   * An error from `content` is rethrown as it is. Only `clean` promises that `content` was read to
   * its end; an engine that stops early closes the iterator.
   */
  abstract scan(content: AsyncIterable<Buffer>, signal: AbortSignal): Promise<ScanResult>;

  /** Why it cannot vouch for a file in which `scan` found nothing, if it cannot. */
  abstract objectionTo(inspection: Inspection): Unscannable | undefined;
}
