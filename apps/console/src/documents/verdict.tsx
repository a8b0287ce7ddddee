import type { Document, Version } from '@mailroom/client';
import type { ReactNode } from 'react';
import { Badge, type Tone } from '../ui/badge';
import { sentence } from '../ui/format';

export const VERDICTS: Record<Version['securityStatus'], { name: string; tone: Tone }> = {
  pending: { name: 'Waiting', tone: 'plain' },
  scanning: { name: 'Scanning', tone: 'busy' },
  clean: { name: 'Clean', tone: 'good' },
  malicious: { name: 'Malicious', tone: 'bad' },
  unscannable: { name: 'Unscannable', tone: 'warn' },
  rejected: { name: 'Rejected', tone: 'warn' },
  failed: { name: 'Scan failed', tone: 'warn' },
  timed_out: { name: 'Timed out', tone: 'warn' },
};

const REASONS: Record<string, string> = {
  malware_found: 'The scanner found malware in it.',
  parent_malicious: 'The scanner found malware in a document that this one was made from.',
  encrypted: 'It is encrypted, so the scanner cannot read it. Upload a copy with no password.',
  limits_exceeded: 'It is too large, or nested too deeply, for the scanner to read all of it.',
  needs_antivirus:
    'Only an antivirus can clear such a file, and none was in use. Once your operator has installed ClamAV or set CLAMD_URL, rescan it.',
  unreadable_container:
    'It is or holds an archive that the scanner cannot open. Upload the files themselves, or an ordinary zip of them.',
  type_not_allowed: 'This workspace’s upload policy does not allow its type.',
  active_content:
    'It has macros, scripts or embedded objects, which this workspace’s upload policy does not allow.',
  empty: 'It is empty.',
  integrity_mismatch: 'The stored bytes are not the ones that were uploaded. Upload it again.',
  blob_archived: "The stored bytes are in storage's archive tier. Rehydrate them, and scan again.",
  scan_timeout: 'The scan took too long.',
  attempts_exhausted: 'Every attempt to scan it failed.',
  cancelled: 'Its scan was cancelled.',
};

export function whyBlocked({ reason }: Pick<Version, 'reason'>): string | null {
  return reason && (REASONS[reason] ?? `${sentence(reason)}.`);
}

/** A rescan with one of these says nothing about the bytes, so the earlier verdict stands. */
export const UNDECIDED: Version['securityStatus'][] = [
  'pending',
  'scanning',
  'failed',
  'timed_out',
];

/** It has a verdict, and that is not clean. */
export const isRefused = ({ securityStatus }: Version): boolean =>
  !['pending', 'scanning', 'clean'].includes(securityStatus);

/** A clean verdict is not enough: a later one, or a parent's, may have closed the gate. */
export const isServed = (document: Document, version = document.currentVersion): boolean =>
  version.securityStatus === 'clean' && version.number <= (document.latestCleanVersion ?? 0);

export function VerdictBadge({ version }: { version: Version }): ReactNode {
  const { name, tone } = VERDICTS[version.securityStatus];
  return <Badge tone={tone}>{name}</Badge>;
}
