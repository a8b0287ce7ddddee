import { defineRoutine, type Database, type RowOf } from '@mailroom/database';
import { blobName } from '@mailroom/storage';
import { passGate, type Download, type GateAnswer, type OpenContent } from './content-gate';
import { outputName } from './output-name';
import type { DocumentKey } from './rows';
import { findText, type TextAnswer } from './text';

export const readOutput = defineRoutine(
  'read_output',
  { workspaceId: 'uuid', versionId: 'uuid?', kind: 'text?' },
  {
    state: ['closed', 'ready', 'pending', 'unavailable'],
    reason: 'text',
    detail: 'text?',
    body: 'text?',
    container: 'text?',
    blobId: 'uuid?',
    size: 'bigint?',
    sha256: 'text?',
    contentType: 'text?',
    etag: 'text?',
  },
);

type OutputRow = RowOf<typeof readOutput.columns>;

export type OutputAnswer =
  | Exclude<GateAnswer, OpenContent>
  | { outcome: 'unknown_kind' | 'due' }
  | { outcome: 'unavailable'; reason: string; detail: string | null }
  | { outcome: 'json'; body: string }
  | TextAnswer
  | { outcome: 'file'; file: Download };

/** What a kind made of a version, through the content gate. A null kind asks for the text. */
export async function findOutput(
  database: Database,
  key: DocumentKey,
  kind: string | null,
  number?: number,
): Promise<OutputAnswer> {
  return findOutputBehind(database, key, kind, await passGate(database, key, number));
}

/** The same, for a caller that has asked the gate itself. */
export async function findOutputBehind(
  database: Database,
  key: DocumentKey,
  kind: string | null,
  gate: GateAnswer,
): Promise<OutputAnswer> {
  if (gate.outcome === 'not_found') return gate;
  const versionId = gate.outcome === 'open' ? gate.version.id : null;
  const [first] = await database.call(readOutput, {
    workspaceId: key.workspaceId,
    versionId,
    kind,
  });

  if (first === undefined && kind !== null) return { outcome: 'unknown_kind' };
  if (gate.outcome !== 'open') return gate;
  switch (first?.state) {
    case undefined:
      return { outcome: 'unavailable', reason: 'not_scheduled', detail: null };
    // Between the two reads, the document was deleted or found malicious.
    case 'closed': {
      const now = await passGate(database, key, gate.version.number);
      return now.outcome === 'open' ? { outcome: 'pending' } : now;
    }
    case 'pending':
      return { outcome: 'due' };
    case 'unavailable':
      return { outcome: 'unavailable', reason: first.reason, detail: first.detail };
    case 'ready': {
      const file = fileOf(first, gate, kind);
      if (file) return { outcome: 'file', file };
      if (first.body !== null) return { outcome: 'json', body: first.body };
      // If the text has gone since, the client's next try learns why.
      return (await findText(database, gate.version)) ?? { outcome: 'due' };
    }
  }
}

function fileOf(row: OutputRow, gate: OpenContent, kind: string | null): Download | undefined {
  const { container, blobId, etag, size, sha256, contentType } = row;
  if (!kind || !container || !blobId || !etag || !sha256 || !contentType || size === null) {
    return undefined;
  }
  const name = blobName(gate.version.workspaceId, blobId);
  return {
    name: outputName(gate.name, kind, contentType),
    size,
    sha256,
    contentType,
    read: (storage, options) => storage.container(container).read(name, { ...options, etag }),
  };
}
