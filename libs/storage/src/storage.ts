import type { Settings } from '@mailroom/runtime';
import { BlobContainer } from './blob-container';
import { Queue } from './queue';
import { settingName, type Resource } from './resource';

/** The containers and queues that this process has been given a URL for. */
export class Storage {
  private readonly containers = new Map<string, BlobContainer>();
  private readonly queues = new Map<string, Queue>();

  constructor(private readonly settings: Settings) {}

  container(name: string): BlobContainer {
    const container = this.containers.get(name) ?? new BlobContainer(this.url('container', name));
    this.containers.set(name, container);
    return container;
  }

  queue(name: string): Queue {
    const queue = this.queues.get(name) ?? new Queue(this.url('queue', name));
    this.queues.set(name, queue);
    return queue;
  }

  probe({ type, name }: Resource): Promise<void> {
    return (type === 'container' ? this.container(name) : this.queue(name)).probe();
  }

  private url(type: Resource['type'], name: string): () => string {
    return this.settings.rotatingSecret(settingName({ type, name }));
  }
}
