import { BlobServiceClient, ContainerSASPermissions } from '@azure/storage-blob';
import { QueueSASPermissions, QueueServiceClient } from '@azure/storage-queue';
import { ConfigurationError } from '@mailroom/runtime';
import { sasPermissions, type Resource, type StorageScope } from './resource';
import { CLIENT_OPTIONS, storageCall } from './storage-call';

/** The whole account, under its key. Only provisioning holds this; no app does. */
export class StorageAccount {
  private readonly blobs: BlobServiceClient;
  private readonly queues: QueueServiceClient;

  constructor(connectionString: string) {
    try {
      if (!connectionString.includes('AccountKey=')) throw new Error('no key');
      this.blobs = BlobServiceClient.fromConnectionString(connectionString, CLIENT_OPTIONS);
      this.queues = QueueServiceClient.fromConnectionString(connectionString, CLIENT_OPTIONS);
    } catch {
      throw new ConfigurationError(
        'STORAGE_CONNECTION_STRING must be an Azure Storage connection string with an AccountName ' +
          'and an AccountKey.',
      );
    }
  }

  /** Creates the resource if it is missing. A new container is private. */
  async ensure({ type, name }: Resource): Promise<void> {
    const client =
      type === 'container' ? this.blobs.getContainerClient(name) : this.queues.getQueueClient(name);
    await storageCall<unknown>((call) => client.createIfNotExists(call));
  }

  /** A URL that gives exactly these rights on this one resource. */
  async sign(scope: StorageScope, expiresOn: Date): Promise<string> {
    const letters = sasPermissions(scope);
    return scope.type === 'container'
      ? this.blobs
          .getContainerClient(scope.name)
          .generateSasUrl({ permissions: ContainerSASPermissions.parse(letters), expiresOn })
      : this.queues
          .getQueueClient(scope.name)
          .generateSasUrl({ permissions: QueueSASPermissions.parse(letters), expiresOn });
  }
}
