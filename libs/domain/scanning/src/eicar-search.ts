import { unlessAborted } from '@mailroom/runtime';
import type { ScanResult } from './scan-engine';
import { eicar } from './test-files/eicar';

const EICAR = eicar();

/** A scan with one signature: the test file's. */
export function searchForEicar(
  content: AsyncIterable<Buffer>,
  signal: AbortSignal,
): Promise<ScanResult> {
  return unlessAborted(search(content, signal), signal);
}

// It reads on after a match, as clamd does, so that an error at the content's end still surfaces.
async function search(content: AsyncIterable<Buffer>, signal: AbortSignal): Promise<ScanResult> {
  let tail = Buffer.alloc(0);
  let found = false;
  for await (const chunk of content) {
    signal.throwIfAborted();
    const window = Buffer.concat([tail, chunk]);
    found ||= window.includes(EICAR);
    tail = window.subarray(-EICAR.length);
  }
  if (found) return { status: 'malicious', signature: 'Eicar-Test-Signature' };
  return tail.length > 0 ? { status: 'clean' } : { status: 'unscannable', reason: 'empty' };
}
