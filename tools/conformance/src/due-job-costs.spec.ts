import { NO_LANE } from '@mailroom/job-truth';
import { useSystems } from '@mailroom/testing';

const systems = useSystems();

const LAST = 'ffffffff-ffff-ffff-ffff-ffffffffffff';
const CALLS = {
  claim: [
    'scan-worker',
    `take_jobs('scan', 1, 600, '${LAST}', '${LAST}', '${NO_LANE}', 'first', '[]')`,
  ],
  poll: ['scan-worker', `poll_jobs('["scan"]', 0)`],
  dispatch: ['dispatcher', 'claim_outbox(gen_random_uuid(), 100, 600)'],
  backlog: ['reconciler', 'measure_kinds()'],
};

// Half share a lane with the due jobs. The rest each have a lane, among a thousand workspaces.
const plantLater = (workspaceId, count) => `
  SET LOCAL session_replication_role = replica;
  INSERT INTO mailroom.job (id, workspace_id, lane, low_priority, kind, event_id, event_type,
    correlation_id, max_attempts, due_at)
  SELECT id, CASE n % 2 WHEN 0 THEN '${workspaceId}' ELSE md5((n % 2000)::text)::uuid END,
    CASE n % 2 WHEN 0 THEN '${NO_LANE}' ELSE id END, n % 3 = 0, 'scan', id, 'planted', id, 5,
    now() + interval '1 day'
  FROM (SELECT n, gen_random_uuid() AS id FROM generate_series(1, ${count}) n) planted`;

async function pagesRead(system) {
  const pages = {};
  // The first calls read the catalog, and the sixth may change to a generic plan.
  for (let round = 0; round < 7; round++) {
    await system.upload();
    for (const [name, [app, call]] of Object.entries(CALLS).reverse()) {
      const database = await system.as(app);
      const [row] = await database.query(
        `EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) SELECT * FROM mailroom.${call}`,
      );
      const plan = row['QUERY PLAN'][0].Plan;
      pages[name] = plan['Shared Hit Blocks'] + plan['Shared Read Blocks'];
      expect(plan['Actual Rows']).toBeGreaterThan(0);
    }
  }
  return pages;
}

test('on PostgreSQL, jobs that are not due add next to nothing to the pages that a call reads', async () => {
  const system = await systems.install();
  const superuser = await system.connect(system.server.administratorUrl(system.ownerUrl));
  const { workspaceId } = await system.upload();
  const plant = (count) => superuser.transaction((query) => query(plantLater(workspaceId, count)));
  await superuser.query('ALTER TABLE mailroom.job SET (autovacuum_enabled = off)');
  // The old statistics are from a quiet hour, when every job had ended.
  await plant(1000);
  await superuser.query(
    `UPDATE mailroom.job SET status = 'succeeded' WHERE event_type = 'planted'`,
  );
  await superuser.query('VACUUM ANALYZE');

  await plant(1000);
  const amongFew = await pagesRead(system);
  await plant(19_000);
  const withOldStatistics = await pagesRead(system);
  await superuser.query('ANALYZE');
  const withNewStatistics = await pagesRead(system);

  for (const name of Object.keys(CALLS)) {
    const growth = Math.max(withOldStatistics[name], withNewStatistics[name]) / amongFew[name];
    expect([name, growth <= 1.5]).toEqual([name, true]);
  }
  expect(await system.tables.rows('job', { status: 'running' })).toHaveLength(21);
});
