import { BlobServiceClient } from '@azure/storage-blob';
import { pagesOf } from '@mailroom/database';
import { blobName } from '@mailroom/storage';
import type { Row } from '../tables';
import type { TestSystem } from '../test-system';

/** How a job ended. An output is JSON, a file's `{ contentType, bytes }`, or a text's `{ pages }`. */
export type Outcome =
  | { outcome: 'succeeded'; output: unknown }
  | { outcome: 'skipped'; reason: string }
  | { outcome: 'failed'; category: string };

export async function storedOutcome(system: TestSystem, job: Row): Promise<Outcome> {
  if (job.status !== 'succeeded') {
    return { outcome: 'failed', category: String(job.last_error_category) };
  }
  // A handler with its own `commit` leaves none.
  const { blob_id } = await system.tables.row('document_version', { id: job.version_id });
  const outputs = await system.tables.rows('job_output', { blob_id, kind: job.kind });
  const [row = {}] = outputs.sort((a, b) => Number(b.created_at) - Number(a.created_at));
  if (typeof row.skip_reason === 'string') return { outcome: 'skipped', reason: row.skip_reason };
  return { outcome: 'succeeded', output: await outputOf(system, row) };
}

async function outputOf({ tables, azurite }: TestSystem, row: Row): Promise<unknown> {
  if (typeof row.body === 'string') return JSON.parse(row.body);
  if (typeof row.file_id === 'string') {
    const file = await tables.row('output_blob', { id: row.file_id });
    const bytes = await BlobServiceClient.fromConnectionString(azurite.connectionString)
      .getContainerClient(String(file.container))
      .getBlobClient(blobName(String(row.workspace_id), row.file_id))
      .downloadToBuffer();
    return { contentType: file.content_type, bytes };
  }
  if (typeof row.page_count !== 'number') return null;
  const parts = (await tables.rows('text_page', { reading_id: row.reading_id }))
    .sort((a, b) => Number(a.part) - Number(b.part))
    .map(({ number, text, source }) => ({
      number: Number(number),
      text: String(text),
      source: String(source),
    }));
  return { pages: pagesOf(parts) };
}
