import { ConfigurationError } from '@mailroom/runtime';
import { Pool, type PoolOptions } from './pool';

const RETRY_MS = 5000;

interface RotationOptions extends PoolOptions {
  /** Rejects if the candidate must not be used. */
  vet(candidate: Pool): Promise<void>;
  /** Told of each switch, or of why one did not happen. */
  report(error?: unknown): void;
}

/** Follows a URL that may change. The old pool serves until the new one has connected and passed. */
export class Rotation {
  private switching: Promise<void> | undefined;
  private failed: { url: string; at: number } | undefined;
  private closed = false;

  constructor(
    private current: Pool,
    private readonly url: () => string,
    private readonly rules: RotationOptions,
  ) {}

  get pool(): Pool {
    const url = this.url();
    const justFailed = this.failed?.url === url && performance.now() - this.failed.at < RETRY_MS;
    if (url !== this.current.url && !justFailed && !this.closed) {
      this.switching ??= this.switchTo(url).finally(() => (this.switching = undefined));
    }
    return this.current;
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.switching;
    await this.current.close();
  }

  private async switchTo(url: string): Promise<void> {
    let spare: Pool | undefined;
    try {
      spare = await Pool.open(url, this.rules);
      if (spare.dialect !== this.current.dialect) {
        throw new ConfigurationError('DATABASE_URL now names another kind of server.');
      }
      await this.rules.vet(spare);
      [this.current, spare] = [spare, this.current];
      this.rules.report();
    } catch (error) {
      this.failed = { url, at: performance.now() };
      this.rules.report(error);
    }
    // It serves no one now, so a failure to close it costs nothing.
    await spare?.retire().catch(() => undefined);
  }
}
