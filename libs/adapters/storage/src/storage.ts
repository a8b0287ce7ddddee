import type { Settings } from '@mailroom/runtime';
import { BlobContainer } from './blob-container';
import type { Identity } from './identity';
import { Queue } from './queue';
import { settingName, type Resource } from './resource';

/** The containers and queues that this process has been given a URL for. */
export class Storage {
  private readonly containers = new Map<string, BlobContainer>();
  private readonly queues = new Map<string, Queue>();

  /** `urls` is asked before every call, so a URL may be replaced at any time. */
  constructor(
    private readonly urls: Pick<Settings, 'secret'>,
    private readonly identity?: Identity,
  ) {}

  container(name: string): BlobContainer {
    const container =
      this.containers.get(name) ?? new BlobContainer(this.url('container', name), this.identity);
    this.containers.set(name, container);
    return container;
  }

  queue(name: string): Queue {
    const queue = this.queues.get(name) ?? new Queue(this.url('queue', name), this.identity);
    this.queues.set(name, queue);
    return queue;
  }

  probe({ type, name }: Resource): Promise<void> {
    return (type === 'container' ? this.container(name) : this.queue(name)).probe();
  }

  private url(type: Resource['type'], name: string): () => string {
    const setting = settingName({ type, name });
    return () => this.urls.secret(setting);
  }
}
