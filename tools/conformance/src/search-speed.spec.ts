import { listDocuments } from '@mailroom/documents';
import { useSystems } from '@mailroom/testing';

// A measurement, which runs only when it is given a size: SEARCH_DOCUMENTS=100000.
const COUNT = Number(process.env.SEARCH_DOCUMENTS ?? 0);

// Every text has "invoice", one in 100 "overdue", the oldest 1,000 "archived", and each 7 numbers.
const plant = (workspace: string) => `
  -- Checking foreign keys would take most of the planting's time.
  DO $$ DECLARE c record; BEGIN
    FOR c IN SELECT conrelid::regclass AS t, conname FROM pg_constraint WHERE contype = 'f' LOOP
      EXECUTE format('ALTER TABLE %s DROP CONSTRAINT %I', c.t, c.conname);
    END LOOP;
  END $$;
  CREATE TEMP TABLE seed ON COMMIT DROP AS
  SELECT n, md5(n::text)::uuid AS id, '${workspace}'::uuid AS w FROM generate_series(1, ${COUNT}) n;
  INSERT INTO mailroom.document (id, workspace_id, name, fields, created_at)
  SELECT id, w, 'scan.pdf', '{}', now() - make_interval(secs => ${COUNT} - n) FROM seed;
  INSERT INTO mailroom.blob (id, workspace_id, document_id, size, sha256, content_type)
  SELECT id, w, id, 1, '', '' FROM seed;
  INSERT INTO mailroom.document_version
    (id, workspace_id, document_id, number, origin, blob_id, job_id, security_status, engine_name)
  SELECT id, w, id, 1, 'upload', id, id, 'clean', 'test' FROM seed;
  INSERT INTO mailroom.name_word SELECT w, id, unnest(ARRAY['scan', 'pdf']) FROM seed;
  INSERT INTO mailroom.text_word SELECT w, id, id, unnest(ARRAY['invoice', 'total',
    CASE WHEN n <= 1000 THEN 'archived' WHEN n % 100 = 0 THEN 'overdue' ELSE 'paid' END]
    || ARRAY(SELECT (10000000 + n * 7 + k)::text FROM generate_series(0, 6) k)) FROM seed`;

(COUNT > 0 ? describe : describe.skip)(`among ${COUNT} documents`, () => {
  const systems = useSystems();

  test('a search finds its first page, for rare and common words', async () => {
    const system = await systems.install();
    const [api, workspaceId] = [await system.as('api'), await system.createWorkspace()];
    await system.owner.transaction(async (query) => {
      await query(system.server.setContext('background', 'on'));
      await query(plant(workspaceId));
    });
    await system.owner.query('ANALYZE');
    const found = {
      ...{
        absent: 0,
        '10000017': 1,
        'invoice 10000017': 1,
        'paid overdue': 0,
        'invoice archived': 50,
      },
      ...{ invoice: 50, 'invoice total scan': 50, overdue: 50, archived: 50, '1': 50, '1000': 50 },
    };

    for (const [q, count] of Object.entries(found)) {
      const times = [];
      for (let run = 0; run < 5; run += 1) {
        const start = performance.now();
        expect((await listDocuments(api, workspaceId, { q }, { limit: 50 })).rows).toHaveLength(
          count,
        );
        times.push(Math.round(performance.now() - start));
      }
      process.stderr.write(`q=${q}: ${times.sort((a, b) => a - b)[2]} ms\n`);
    }
  }, 900_000);
});
