import { Database } from '@mailroom/database';
import { Dispatcher } from '@mailroom/outbox';
import { Health, Log, Metrics, Settings, Tracer } from '@mailroom/runtime';
import { Storage } from '@mailroom/storage';
import {
  Module,
  Optional,
  type BeforeApplicationShutdown,
  type OnApplicationBootstrap,
} from '@nestjs/common';

@Module({})
export class DispatcherModule implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly stopping = new AbortController();
  private readonly dispatcher: Dispatcher;
  private running: Promise<void> | undefined;

  constructor(
    database: Database,
    storage: Storage,
    settings: Settings,
    log: Log,
    health: Health,
    metrics: Metrics,
    @Optional() tracer?: Tracer,
  ) {
    this.dispatcher = new Dispatcher({ database, storage, settings, log, health, metrics, tracer });
  }

  onApplicationBootstrap(): void {
    this.running = this.dispatcher.run(this.stopping.signal);
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.stopping.abort();
    await this.running;
  }
}
