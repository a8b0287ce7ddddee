import type { Inspection } from '@mailroom/inspection';
import { ConfigurationError, type Settings } from '@mailroom/runtime';
import { ScanEngine, type EngineIdentity, type ScanResult, type Unscannable } from '../scan-engine';
import { readClamdAddress } from './address';
import { Canaries } from './canaries';
import { Clamd } from './clamd';
import { readScanReply, readVersionReply } from './replies';

// clamd reloads its signatures while it runs, so a verdict may name ones that are this stale.
const IDENTITY_LIFETIME_MS = 5000;

export class ClamAvEngine extends ScanEngine {
  readonly reliesOn = 'unpacking';
  private readonly clamd: Clamd;
  private readonly canaries: Canaries;
  private known: { identity: EngineIdentity; until: number } | undefined;
  private readable = new Set<string>();

  constructor(settings: Settings) {
    super();
    const seconds = settings.integer('CLAMD_TIMEOUT_SECONDS', { default: 15, min: 1, max: 3600 });
    this.clamd = new Clamd(readClamdAddress(settings), seconds * 1000);
    this.canaries = new Canaries(this.clamd);
  }

  async certify(signal: AbortSignal): Promise<void> {
    // After an outage, another clamd may be answering.
    this.known = undefined;
    await this.identify(signal);
    await this.canaries.check(signal);
    this.readable = await this.canaries.readablePackings(signal);
  }

  async identify(signal: AbortSignal): Promise<EngineIdentity> {
    if (this.known && performance.now() < this.known.until) return this.known.identity;
    const identity = readVersionReply(await this.clamd.ask('VERSION', signal));
    if (identity === undefined) {
      throw new ConfigurationError(
        'The server at CLAMD_URL does not answer VERSION as clamd does. Check the address, and that clamd.conf leaves the command enabled.',
      );
    }
    this.known = { identity, until: performance.now() + IDENTITY_LIFETIME_MS };
    return identity;
  }

  async scan(content: AsyncIterable<Buffer>, signal: AbortSignal): Promise<ScanResult> {
    return readScanReply(await this.clamd.stream(content, signal));
  }

  objectionTo({ obstacle, packings }: Inspection): Unscannable | undefined {
    if (obstacle !== null) return obstacle;
    const isProven = packings.every((packing) => this.readable.has(packing));
    return isProven ? undefined : 'unreadable_container';
  }
}
