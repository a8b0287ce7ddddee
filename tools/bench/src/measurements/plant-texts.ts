import { partsOf } from '@mailroom/database';
import type { BareDatabase } from '../contenders/bare-database';

const WORDS = 500;
const BATCH = 500;
const SYLLABLES = Array.from('bdfgklmnprstvz').flatMap((first) =>
  Array.from('aeiou').map((vowel) => first + vowel),
);
const VOCABULARY = Array.from({ length: 50_000 }, (_, n) =>
  [n, n / 70, n / 4900].map((at) => SYLLABLES[Math.floor(at) % 70]).join(''),
);

/** Gives each clean document a text whose words follow Zipf's law, through the routine that stores one. */
export async function plantTexts(
  { superuser, workspaceId }: BareDatabase,
  signal: AbortSignal,
): Promise<void> {
  await superuser.transaction(async (query) => {
    await query(`
      SET LOCAL search_path = mailroom;
      SET LOCAL maintenance_work_mem = '512MB';
      SET LOCAL session_replication_role = replica;
      INSERT INTO job_output
        (workspace_id, document_id, blob_id, kind, page_count, handler_revision, reading_id, part_count)
      SELECT workspace_id, document_id, blob_id, 'ocr', 1, 1, blob_id, 1
      FROM document_version WHERE security_status = 'clean'`);
    const [index] = await query<{ definition: string }>(
      `SELECT pg_get_indexdef('text_index_keys'::regclass) AS definition`,
    );
    await query('DROP INDEX text_index_keys');

    const documents = await query<{ id: string }>(
      `SELECT document_id AS id FROM document_version WHERE security_status = 'clean' ORDER BY created_at`,
    );
    for (let start = 0; start < documents.length; start += BATCH) {
      signal.throwIfAborted();
      const texts = documents.slice(start, start + BATCH).map(({ id }, n) => ({
        id,
        parts: [...partsOf([{ number: 1, source: 'embedded', text: textOf(start + n) }])],
      }));
      await query(
        'SELECT store_text_parts($1, id, id, id, parts) FROM json_to_recordset($2) AS t (id uuid, parts json)',
        [workspaceId, JSON.stringify(texts)],
      );
    }
    await query(String(index?.definition));
  });
  await superuser.query('VACUUM ANALYZE');
  await superuser.query('CHECKPOINT');
}

function textOf(n: number): string {
  const words = Array.from(
    { length: WORDS },
    () => VOCABULARY[Math.floor(VOCABULARY.length ** Math.random()) - 1],
  );
  words[0] = `Invoice INV-2024/${n}`;
  if (n % 4 === 0) words[100] = 'payment is due';
  if (n % 16 === 0) words[200] = 'overdue';
  if (n < 100) words[300] = 'archived';
  words[400] = n === 7 ? 'total invoice' : 'total';
  return words.join(' ');
}
