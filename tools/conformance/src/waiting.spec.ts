import { beginEffect, deferJob, diagnosisRoutines, readTimeline } from '@mailroom/job-truth';
import { reconciliationRoutines } from '@mailroom/reconciliation';
import { eachDialect } from './each-dialect';

const HOUR_MS = 3_600_000;

eachDialect((install) => {
  const defer = async (system, lease, seconds = 600) => {
    const worker = await system.as('scan-worker');
    return (await worker.callOne(deferJob, { ...lease, seconds, reason: 'rate_limited' })).outcome;
  };
  const measure = async (system) =>
    (await system.owner.call(reconciliationRoutines.measureKinds, {})).find(
      ({ kind }) => kind === 'scan',
    );

  test('a deferred job waits with no attempt spent, no backlog and no token', async () => {
    const { system, calls } = await install();
    const { jobId, workspaceId, documentId } = await system.upload();
    const lease = await calls.lease(jobId);

    expect(await defer(system, lease)).toBe('deferred');

    expect(await defer(system, lease)).toBe('lease_lost');
    expect(await calls.take()).toMatchObject({ jobId: null });
    expect(await calls.claim(jobId)).toMatchObject({ outcome: 'not_now' });
    expect(await measure(system)).toMatchObject({ backlog: 0 });
    expect(
      await system.owner.call(diagnosisRoutines.traceId, { id: jobId, limit: 1 }),
    ).toMatchObject([
      { status: 'queued', attempts: 0, deferReason: 'rate_limited', lastErrorCategory: null },
    ]);
    const { rows } = await readTimeline(system.owner, { workspaceId, documentId }, { limit: 10 });
    expect(rows.at(-1)).toMatchObject({ type: 'deferred', errorCategory: null });
  });

  test('the shortest wait grows with the time waited, and none follows an effect', async () => {
    const { system, tables, calls } = await install();
    const old = await system.upload();
    const begun = await system.upload();
    const since = new Date(Date.now() - 20 * HOUR_MS).toISOString();
    await tables.update('job', { first_deferred_at: since }, { id: old.jobId });
    const lease = await calls.lease(begun.jobId);
    await (await system.as('scan-worker')).call(beginEffect, lease);

    await defer(system, await calls.lease(old.jobId), -5);

    const { due_at: dueAt } = await tables.row('job', { id: old.jobId });
    expect((new Date(dueAt).getTime() - Date.now()) / HOUR_MS).toBeCloseTo(1, 1);
    expect(await defer(system, lease)).toBe('given_up');
    expect(await tables.row('job', { id: begun.jobId })).toMatchObject({
      last_error_category: 'outcome_unknown',
    });
  });

  test("a kind's cap holds for claims at once, across workspaces, and narrows the window", async () => {
    const { system, tables, calls } = await install();
    await tables.update('job_kind', { max_running: 2 }, { kind: 'scan' });
    const ids = [];
    for (let count = 0; count < 6; count++) {
      ids.push((await system.upload(undefined, await system.createWorkspace())).jobId);
    }
    expect(await measure(system)).toMatchObject({ backlog: 2 });
    expect(await calls.dispatch()).toHaveLength(2);

    const claims = await Promise.all(ids.map((id) => calls.claim(id)));

    const running = ids.filter((_, index) => claims[index].outcome === 'claimed');
    expect(running).toHaveLength(2);
    expect(await calls.take()).toMatchObject({ outcome: null, more: true });
    expect(await calls.dispatch()).toEqual([]);
    expect(await measure(system)).toMatchObject({ backlog: 0, backlogSeconds: 0 });
    await calls.expire(running[0]);
    expect(await calls.claim(ids.find((id) => !running.includes(id)))).toMatchObject({
      outcome: 'claimed',
      attempt: 1,
    });
  });
});
