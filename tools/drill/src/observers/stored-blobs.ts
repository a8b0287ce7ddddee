import type { History } from '../checker/history';
import type { Stack } from '../stack/stack';

/** What storage itself says that it holds, which costs far less than to download it all. */
export async function listStoredBlobs(stack: Stack): Promise<History['storedMd5']> {
  const stored: History['storedMd5'] = {};
  const container = stack.blobs.getContainerClient('mailroom-uploads');
  for await (const { name, properties } of container.listBlobsFlat()) {
    stored[name] = Buffer.from(properties.contentMD5 ?? []).toString('hex');
  }
  return stored;
}
