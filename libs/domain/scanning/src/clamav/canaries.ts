import { randomBytes } from 'node:crypto';
import { ConfigurationError, DependencyUnavailable } from '@mailroom/runtime';
import { eicar } from '../test-files/eicar';
import { encryptedPdf } from '../test-files/encrypted-pdf';
import { tarAnnouncing } from '../test-files/tar';
import { encryptedZip, nestedZip } from '../test-files/zip';
import type { Verdict } from '../scan-engine';
import type { Clamd } from './clamd';
import { packingCanaries } from './packing-canaries';
import { LIMIT_ALERT, readScanReply } from './replies';

const NESTING = 128;
const LARGEST_FILE_BYTES = 2 ** 31 - 1;
const SEARCH_PRECISION_BYTES = 1024;

interface Canary {
  description: string;
  content: Buffer;
  expected: Verdict['status'];
  remedy: string;
}

/** clamd does not reveal its settings, so these files prove how it treats what it cannot read. */
export class Canaries {
  private readonly canaries: Canary[] = [
    {
      description: 'the EICAR test file',
      content: eicar(),
      expected: 'malicious',
      remedy: 'Load a signature database into DatabaseDirectory',
    },
    {
      description: 'an encrypted zip',
      content: encryptedZip({ canary: randomBytes(32) }),
      expected: 'unscannable',
      remedy: 'Set "AlertEncrypted yes" and leave ScanArchive on',
    },
    {
      description: 'an encrypted PDF',
      content: encryptedPdf(),
      expected: 'unscannable',
      remedy: 'Set "AlertEncrypted yes" and leave ScanPDF on',
    },
    {
      description: `an archive nested ${NESTING} deep`,
      // clamd stops at a layer that it has cached as clean. With a known core, anyone could upload
      // the layers from the inside out, and so make a safe clamd fail this check.
      content: nestedZip(randomBytes(32), NESTING),
      expected: 'unscannable',
      remedy: `Set "AlertExceedsMax yes" and keep MaxRecursion below ${NESTING}`,
    },
  ];

  constructor(private readonly clamd: Clamd) {}

  async check(signal: AbortSignal): Promise<void> {
    for (const { description, content, expected, remedy } of this.canaries) {
      const { status } = await this.scan(content, signal);
      if (status === expected) continue;
      throw unsafe(`it calls ${description} ${status}, not ${expected}`, remedy);
    }
    if (await this.scanLimitComesFirst(signal)) return;
    throw unsafe(
      'it would scan only the start of a large zip member, and call the archive clean',
      'Set MaxFileSize and MaxScanSize to the same size, at most 2047M',
    );
  }

  /** The formats and methods through which this clamd finds a test file. No other is trusted. */
  async readablePackings(signal: AbortSignal): Promise<Set<string>> {
    const readable = new Set<string>();
    for (const [packing, archive] of packingCanaries()) {
      const { status } = await this.scan(archive, signal);
      if (status === 'malicious') readable.add(packing);
    }
    return readable;
  }

  /**
   * clamd cuts a zip member at MaxFileSize without an alert, which is safe only if MaxScanSize
   * raises one by then. It judges a tar member by the size in its header, and names MaxScanSize if
   * both are passed. So a binary search with tiny files finds any size past MaxFileSize alone.
   */
  private async scanLimitComesFirst(signal: AbortSignal): Promise<boolean> {
    const probe = async (size: number): Promise<'within' | 'past_scan_limit' | 'other'> => {
      const { status, text } = await this.scan(tarAnnouncing(size), signal);
      if (status === 'clean') return 'within';
      return text.includes(`${LIMIT_ALERT}.MaxScanSize`) ? 'past_scan_limit' : 'other';
    };
    let within = 0;
    let past = LARGEST_FILE_BYTES;
    if ((await probe(past)) !== 'past_scan_limit') return false;
    while (past - within > SEARCH_PRECISION_BYTES) {
      const middle = Math.floor((within + past) / 2);
      const answer = await probe(middle);
      if (answer === 'other') return false;
      if (answer === 'within') within = middle;
      else past = middle;
    }
    return true;
  }

  private async scan(
    content: Buffer,
    signal: AbortSignal,
  ): Promise<{ status: Verdict['status']; text: string }> {
    const reply = await this.clamd.stream([content], signal);
    const result = readScanReply(reply);
    if (result.status !== 'no_verdict') return { status: result.status, text: reply?.text ?? '' };
    // A full disk or an overload passes, so it is an outage and no reason to stop the process.
    throw new DependencyUnavailable('scanner', `clamd could not scan a canary: ${result.detail}`);
  }
}

function unsafe(finding: string, remedy: string): ConfigurationError {
  return new ConfigurationError(
    `The clamd at CLAMD_URL is unsafe: ${finding}. ${remedy}. See docker/clamd.conf.`,
  );
}
