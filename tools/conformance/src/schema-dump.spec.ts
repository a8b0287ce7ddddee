import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Database, migrate } from '@mailroom/database';
import { installationRoot, startPostgres } from '@mailroom/local-services';
import { dumpSchema } from './schema-dump';

const MIGRATIONS = join(installationRoot(), 'migrations');
const DUMP = join(MIGRATIONS, 'postgres', 'schema.sql');

// Roles belong to the server, so the dump needs one on which nothing was ever provisioned.
let directory, postgres, owner;
beforeAll(async () => {
  directory = mkdtempSync(join(tmpdir(), 'mailroom-dump-'));
  postgres = await startPostgres({ directory, durable: false });
  owner = await Database.connect(postgres.ownerUrl);
  await migrate(owner, MIGRATIONS);
});
afterAll(async () => {
  await owner?.close();
  await postgres?.stop();
  rmSync(directory, { recursive: true });
});

test('schema.sql is what the migrations make; `npm run schema:dump` rewrites it', async () => {
  const dump = await owner.transaction(dumpSchema);
  if (process.env.WRITE_SCHEMA_DUMP) writeFileSync(DUMP, dump);

  expect(dump).toBe(readFileSync(DUMP, 'utf8').replaceAll('\r\n', '\n'));
});

test.each([
  'GRANT EXECUTE ON FUNCTION mailroom.record_verdict TO PUBLIC',
  'GRANT SELECT ON mailroom.api_key TO mailroom_api',
  'GRANT UPDATE (security_status) ON mailroom.document_version TO mailroom_api',
  'GRANT CREATE ON SCHEMA mailroom TO mailroom_api',
  'GRANT CONNECT ON DATABASE mailroom TO PUBLIC',
  'GRANT mailroom_scanner TO mailroom_api',
  'ALTER FUNCTION mailroom.claim_job RESET search_path',
  'ALTER TABLE mailroom.job NO FORCE ROW LEVEL SECURITY',
  'ALTER TABLE mailroom.document_version DISABLE TRIGGER guard_document_version',
  'ALTER POLICY own_workspace ON mailroom.job USING (true)',
  'DROP INDEX mailroom.job_lease',
])('the dump shows %s', async (change) => {
  const [before, after] = await owner.transaction(async (query) => {
    const unchanged = await dumpSchema(query);
    await query(`SAVEPOINT unchanged; ${change}`);
    const changed = await dumpSchema(query);
    await query('ROLLBACK TO unchanged');
    return [unchanged, changed];
  });

  expect(after).not.toBe(before);
});
