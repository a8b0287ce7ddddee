// Azurite takes longer to start and warm up than most spec files take to run, so they pass it on.
import { mkdirSync, readFileSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { BlobServiceClient } from '@azure/storage-blob';
import { QueueServiceClient } from '@azure/storage-queue';
import { startAzurite, type LocalAzurite } from '@mailroom/local-services';
import { errorCode } from '@mailroom/runtime';
import { runFolder, scratchFolder } from './run-folder';

export type AzuriteAddress = Pick<LocalAzurite, 'connectionString' | 'blobPort' | 'queuePort'>;

export interface BorrowedAzurite extends AzuriteAddress {
  giveBack(): Promise<void>;
}

/** An empty Azurite that nobody else uses. A test that stops or restarts one starts its own. */
export async function borrowAzurite(): Promise<BorrowedAzurite> {
  const idle = join(runFolder(), 'idle-azurites');
  mkdirSync(idle, { recursive: true });
  // Whoever moves an Azurite's ticket out of `idle` has borrowed it.
  const ticket = takeTicket(idle) ?? (await startAnother());
  const address = JSON.parse(readFileSync(ticket, 'utf8')) as AzuriteAddress;
  return {
    ...address,
    async giveBack() {
      await empty(address);
      renameSync(ticket, join(idle, basename(ticket)));
    },
  };
}

function takeTicket(idle: string): string | undefined {
  for (const name of readdirSync(idle)) {
    const ticket = join(runFolder(), name);
    try {
      renameSync(join(idle, name), ticket);
      return ticket;
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') throw error;
    }
  }
  return undefined;
}

async function startAnother(): Promise<string> {
  const directory = scratchFolder();
  const endWithTheRun = `import { existsSync } from 'node:fs';
    setInterval(() => existsSync(${JSON.stringify(directory)}) || process.exit(), 200);`;
  const { connectionString, blobPort, queuePort } = await startAzurite({
    directory,
    nodeOptions: ['--import', `data:text/javascript,${encodeURIComponent(endWithTheRun)}`],
    unref: true,
  });
  const ticket = `${directory}.json`;
  writeFileSync(ticket, JSON.stringify({ connectionString, blobPort, queuePort }));
  return ticket;
}

async function empty({ connectionString }: AzuriteAddress): Promise<void> {
  const blobs = BlobServiceClient.fromConnectionString(connectionString);
  for await (const { name } of blobs.listContainers()) await blobs.deleteContainer(name);
  const queues = QueueServiceClient.fromConnectionString(connectionString);
  for await (const { name } of queues.listQueues()) await queues.deleteQueue(name);
}
