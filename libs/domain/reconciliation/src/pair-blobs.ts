import { blobName, type ListedBlob } from '@mailroom/storage';
import type { Reconciliation } from './policy';
import { routines } from './routines';

const PAGE = 5000;
const BEFORE_ALL = '00000000-0000-0000-0000-000000000000';
const UUID = '[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}';
const OUR_NAME = new RegExp(`^(${UUID})/(${UUID})$`);

/** A name that storage has, that SQL refers to, or both. */
export interface Pair {
  name: string;
  listed: ListedBlob | undefined;
  referenced: boolean;
}

export function idsOf(name: string): { workspaceId: string; blobId: string } | undefined {
  const [, workspaceId, blobId] = OUR_NAME.exec(name) ?? [];
  return workspaceId && blobId ? { workspaceId, blobId } : undefined;
}

/** Merges two lists that are in the same order, so that it holds one page of each, however long. */
export async function* pairBlobs(context: Reconciliation, container: string): AsyncGenerator<Pair> {
  const references = referencedNames(context, container);
  let next = await references.next();

  for await (const page of context.storage.container(container).list({ signal: context.signal })) {
    for (const listed of page) {
      const { name } = listed;
      // Only our own names are sure to sort alike in storage and here.
      for (; !next.done && next.value < name && idsOf(name); next = await references.next()) {
        yield { name: next.value, listed: undefined, referenced: true };
      }
      const referenced = next.value === name;
      if (referenced) next = await references.next();
      yield { name, listed, referenced };
    }
  }
  for (; !next.done; next = await references.next()) {
    yield { name: next.value, listed: undefined, referenced: true };
  }
}

async function* referencedNames(
  { database, signal }: Reconciliation,
  container: string,
): AsyncGenerator<string, undefined> {
  let after = { afterWorkspaceId: BEFORE_ALL, afterBlobId: BEFORE_ALL };
  for (;;) {
    signal?.throwIfAborted();
    const rows = await database.call(routines.listStoredBlobs, {
      container,
      ...after,
      limit: PAGE,
    });
    // Two rows may refer to one blob.
    yield* new Set(rows.map(({ workspaceId, blobId }) => blobName(workspaceId, blobId)));
    const last = rows.at(PAGE - 1);
    if (last === undefined) return;
    after = { afterWorkspaceId: last.workspaceId, afterBlobId: last.blobId };
  }
}
