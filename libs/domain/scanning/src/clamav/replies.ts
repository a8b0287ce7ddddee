import type { EngineIdentity, ScanResult } from '../scan-engine';
import type { StreamReply } from './clamd';

const MAX_TEXT_LENGTH = 200;

export const LIMIT_ALERT = 'Heuristics.Limits.Exceeded';
const ENCRYPTION_ALERT = 'Heuristics.Encrypted';

/** What a reply to INSTREAM means. Whatever is not understood is no verdict. */
export function readScanReply(reply: StreamReply | undefined): ScanResult {
  if (reply === undefined) return { status: 'unscannable', reason: 'empty' };
  const { text, complete } = reply;
  if (text.startsWith('INSTREAM size limit exceeded')) {
    return { status: 'unscannable', reason: 'limits_exceeded' };
  }
  if (!complete) return scannerError(`clamd replied before the content's end: ${text}`);
  if (text === 'stream: OK') return { status: 'clean' };

  const found = /^stream: (.+) FOUND$/s.exec(text)?.[1];
  if (found === undefined) return scannerError(text);
  // This limit depends on load. As a verdict, it would block a good file for ever.
  if (found.startsWith(`${LIMIT_ALERT}.MaxScanTime`)) {
    return { status: 'no_verdict', category: 'timeout', detail: 'clamd reached its MaxScanTime' };
  }
  if (found.startsWith(LIMIT_ALERT)) return { status: 'unscannable', reason: 'limits_exceeded' };
  if (found.startsWith(ENCRYPTION_ALERT)) return { status: 'unscannable', reason: 'encrypted' };
  return { status: 'malicious', signature: printable(found) };
}

/** Reads `ClamAV 1.4.3/27500/DATE`. Without the official signatures there is only the first part. */
export function readVersionReply(text: string): EngineIdentity | undefined {
  const [, version, signatures] = /^ClamAV ([!-.0-~]{1,50})(?:\/(\d{1,20})\/|$)/.exec(text) ?? [];
  if (version === undefined) return undefined;
  // clamd prints its local time, and no zone. Its container runs in UTC.
  const date = /\/\w{3} (\w{3} +\d+ [\d:]{8} \d{4})$/.exec(text)?.[1];
  const builtAtMs = date === undefined ? NaN : Date.parse(`${date} UTC`);
  const signaturesBuiltAt = Number.isNaN(builtAtMs) ? undefined : new Date(builtAtMs);
  return { name: 'clamav', version, signatureVersion: signatures ?? null, signaturesBuiltAt };
}

function scannerError(detail: string): ScanResult {
  return { status: 'no_verdict', category: 'scanner_error', detail: printable(detail) };
}

// This text is stored, logged and shown, and signature files come from third parties.
function printable(text: string): string {
  return text.slice(0, MAX_TEXT_LENGTH).replace(/[^ -~]/g, '?');
}
