import type { BeforeApplicationShutdown, OnApplicationBootstrap } from '@nestjs/common';

/** A provider that works from its app's start until its shutdown, which waits for it to stop. */
export abstract class BackgroundTask implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly stopping = new AbortController();
  private running: Promise<unknown> | undefined;

  /** If it rejects, the process ends. */
  protected abstract run(stopping: AbortSignal): Promise<unknown>;

  onApplicationBootstrap(): void {
    this.running = this.run(this.stopping.signal);
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.stopping.abort();
    await this.running;
  }
}
