import { Health, pause, untilTick } from '@mailroom/runtime';
import { Storage, UPLOADS_CONTAINER } from '@mailroom/storage';
import {
  Injectable,
  type OnApplicationBootstrap,
  type OnApplicationShutdown,
} from '@nestjs/common';

// As often as the heartbeat probes SQL. An outage's end is looked for sooner, since it keeps traffic away.
const PROBE_EVERY_MS = { up: 5000, down: 1000 };

/** Keeps `/readyz` true to storage's state, also while no upload is there to find out. */
@Injectable()
export class StorageWatch implements OnApplicationBootstrap, OnApplicationShutdown {
  private readonly stopping = new AbortController();

  constructor(
    private readonly storage: Storage,
    private readonly health: Health,
  ) {}

  onApplicationBootstrap(): void {
    void this.watch(this.stopping.signal);
  }

  onApplicationShutdown(): void {
    this.stopping.abort();
  }

  private async watch(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        await this.storage.container(UPLOADS_CONTAINER).probe();
        this.health.markUp('storage');
        await pause(untilTick(PROBE_EVERY_MS.up), signal);
      } catch (error) {
        this.health.markDown('storage', error);
        await pause(PROBE_EVERY_MS.down, signal);
      }
    }
  }
}
