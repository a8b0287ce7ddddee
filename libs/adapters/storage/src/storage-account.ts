import {
  BlobServiceClient,
  ContainerSASPermissions,
  type ContainerClient,
} from '@azure/storage-blob';
import { QueueSASPermissions, QueueServiceClient, type QueueClient } from '@azure/storage-queue';
import { ConfigurationError } from '@mailroom/runtime';
import type { Identity } from './identity';
import { listBlobs } from './list-blobs';
import { sasPermissions, type Resource, type StorageScope } from './resource';
import { CLIENT_OPTIONS, storageCall } from './storage-call';

type Service = 'Blob' | 'Queue';

interface QueueContents {
  depth: number;
  /** The first 32, which is as far as storage lets anyone look. */
  messages: { id: string; insertedAt: Date; body: string }[];
}

/** The whole account, under its key or an identity. Only provisioning holds this; no app does. */
export class StorageAccount {
  private readonly blobs: BlobServiceClient;
  private readonly queues: QueueServiceClient;

  /** With an identity, the connection string needs no key, and only says where the account is. */
  constructor(connectionString: string, identity?: Identity) {
    try {
      if (connectionString.includes('AccountKey=')) {
        this.blobs = BlobServiceClient.fromConnectionString(connectionString, CLIENT_OPTIONS);
        this.queues = QueueServiceClient.fromConnectionString(connectionString, CLIENT_OPTIONS);
      } else {
        if (identity === undefined) throw new Error('no key');
        const url = (service: Service): string => endpoint(connectionString, service);
        this.blobs = new BlobServiceClient(url('Blob'), identity, CLIENT_OPTIONS);
        this.queues = new QueueServiceClient(url('Queue'), identity, CLIENT_OPTIONS);
      }
    } catch {
      throw new ConfigurationError(
        'STORAGE_CONNECTION_STRING must be an Azure Storage connection string with an AccountName ' +
          'and, unless STORAGE_IDENTITY is set, an AccountKey.',
      );
    }
    if (identity && ![this.blobs, this.queues].every(({ url }) => url.startsWith('https:'))) {
      throw new ConfigurationError('STORAGE_IDENTITY needs https in STORAGE_CONNECTION_STRING.');
    }
  }

  /** Creates the resource if it is missing. A new container is private. */
  async ensure(resource: Resource): Promise<void> {
    await storageCall<unknown>((call) => this.client(resource).createIfNotExists(call));
  }

  async exists(resource: Resource): Promise<boolean> {
    return storageCall((call) => this.client(resource).exists(call));
  }

  /** False too for a container that does not exist. */
  async hasBlobs(name: string): Promise<boolean> {
    if (!(await this.exists({ type: 'container', name }))) return false;
    const container = this.blobs.getContainerClient(name);
    for await (const page of listBlobs(() => container, {})) if (page.length > 0) return true;
    return false;
  }

  /** Deletes the resource with all that is in it, if it exists. */
  async remove(resource: Resource): Promise<void> {
    await storageCall<unknown>((call) => this.client(resource).deleteIfExists(call));
  }

  /** Reads a queue without hiding or taking anything. */
  async peek(name: string): Promise<QueueContents> {
    const queue = this.queues.getQueueClient(name);
    const { approximateMessagesCount } = await storageCall((call) => queue.getProperties(call));
    const { peekedMessageItems } = await storageCall((call) =>
      queue.peekMessages({ ...call, numberOfMessages: 32 }),
    );
    const messages = peekedMessageItems.map(({ messageId, insertedOn, messageText }) => ({
      id: messageId,
      insertedAt: insertedOn,
      body: messageText || '',
    }));
    return { depth: approximateMessagesCount ?? 0, messages };
  }

  /** A URL that gives no rights by itself. */
  address(resource: Resource): string {
    return this.client(resource).url;
  }

  /** A URL that gives exactly these rights on this one resource. */
  async sign(scope: StorageScope, expiresOn: Date, startsOn?: Date): Promise<string> {
    const letters = sasPermissions(scope);
    return scope.type === 'container'
      ? this.blobs.getContainerClient(scope.name).generateSasUrl({
          permissions: ContainerSASPermissions.parse(letters),
          startsOn,
          expiresOn,
        })
      : this.queues
          .getQueueClient(scope.name)
          .generateSasUrl({ permissions: QueueSASPermissions.parse(letters), startsOn, expiresOn });
  }

  private client({ type, name }: Resource): ContainerClient | QueueClient {
    return type === 'container'
      ? this.blobs.getContainerClient(name)
      : this.queues.getQueueClient(name);
  }
}

function endpoint(connectionString: string, service: Service): string {
  const field = (name: string): string | undefined =>
    new RegExp(`(?:^|;)\\s*${name}=([^;]+)`).exec(connectionString)?.[1]?.trim();
  const given = field(`${service}Endpoint`);
  const account = field('AccountName');
  if (given !== undefined) return given;
  if (account === undefined) throw new Error('no account');
  return `https://${account}.${service.toLowerCase()}.${field('EndpointSuffix') ?? 'core.windows.net'}`;
}
