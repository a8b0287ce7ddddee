import { createHash, randomUUID } from 'node:crypto';
import { StorageAccount, UPLOADS_CONTAINER, queueName } from '@mailroom/storage';
import { LONG_AGO, type Row, type TestSystem, type Uploaded } from '@mailroom/testing';
import { MAX_ATTEMPTS, OLD_STATES, type OldState } from './old-states';

const CONTENT = 'one two three';
const SHA256 = createHash('sha256').update(CONTENT).digest('hex');
const QUEUE = queueName('scan');

/** Plants one scan in each old state, with its blob and its message. It needs no routine. */
export async function plantOldStates(system: TestSystem): Promise<Map<string, Uploaded>> {
  const account = new StorageAccount(system.azurite.connectionString);
  await account.ensure({ type: 'container', name: UPLOADS_CONTAINER });
  await account.ensure({ type: 'queue', name: QUEUE });

  const workspaceId = randomUUID();
  await insert(system, {
    workspace: { id: workspaceId, name: 'Old' },
    api_key: { id: randomUUID(), workspace_id: workspaceId, role: 'admin', key_hash: SHA256 },
    job_kind: {
      kind: 'scan',
      queue: QUEUE,
      role_name: 'mailroom_runs_scan_worker',
      state: 'enabled',
      max_attempts: MAX_ATTEMPTS,
      dispatch_window: 64,
      on_abandon: 'abandon_scan',
    },
    dispatch_turn: { kind: 'scan', last_served: workspaceId },
  });

  const planted = new Map<string, Uploaded>();
  for (const [name, state] of Object.entries(OLD_STATES)) {
    const scan = { workspaceId, documentId: randomUUID(), jobId: randomUUID() };
    await insert(system, rowsOf(scan, state));
    await (await system.blobOf(scan)).upload(CONTENT, CONTENT.length);
    if (state.hasMessage) {
      await system.queue(QUEUE).sendMessage(JSON.stringify(await system.wakeUp(scan.jobId)));
    }
    planted.set(name, scan);
  }
  return planted;
}

function rowsOf(scan: Uploaded, state: OldState): Record<string, Row> {
  const blobId = randomUUID();
  const versionId = randomUUID();
  const eventId = randomUUID();
  const inWorkspace = { workspace_id: scan.workspaceId };
  const ofDocument = { ...inWorkspace, document_id: scan.documentId };
  const event = { kind: 'scan', event_type: 'document_version.scan_requested', due_at: LONG_AGO };
  return {
    document: { ...inWorkspace, id: scan.documentId, name: 'old.txt', fields: '{}' },
    document_tag: { ...ofDocument, tag: 'old', position: 1 },
    name_word: { ...ofDocument, word: 'old' },
    blob: {
      ...ofDocument,
      id: blobId,
      size: CONTENT.length,
      sha256: SHA256,
      content_type: 'text/plain',
    },
    document_version: {
      ...ofDocument,
      id: versionId,
      number: 1,
      origin: 'upload',
      blob_id: blobId,
      job_id: scan.jobId,
      ...state.version,
    },
    job: {
      ...ofDocument,
      ...event,
      id: scan.jobId,
      version_id: versionId,
      event_id: eventId,
      correlation_id: randomUUID(),
      max_attempts: MAX_ATTEMPTS,
      ...state.job,
    },
    outbox: {
      ...inWorkspace,
      ...event,
      id: eventId,
      job_id: scan.jobId,
      purpose: 'wake_up',
      status: 'waiting',
      ...state.outbox,
    },
  };
}

/** One row for each table, in order. */
export function insert({ owner, server }: TestSystem, rows: Record<string, Row>): Promise<void> {
  return owner.transaction(async (query) => {
    await query(server.setContext('background', 'on'));
    for (const [table, row] of Object.entries(rows)) {
      const columns = Object.keys(row);
      const places = columns.map((_, index) => server.placeholder(index));
      await query(
        `INSERT INTO mailroom.${table} (${columns.join(', ')}) VALUES (${places.join(', ')})`,
        Object.values(row),
      );
    }
  });
}
