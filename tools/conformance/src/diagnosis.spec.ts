import { randomUUID } from 'node:crypto';
import { deletionRoutines } from '@mailroom/documents';
import {
  beginEffect,
  cancelJob,
  diagnosisRoutines,
  explain,
  pauseJobKind,
  readOverview,
  readKindHealth,
  retryJob,
  searchJobs,
} from '@mailroom/job-truth';
import { recordHeartbeat } from '@mailroom/startup';
import { LONG_AGO, WORD_COUNT_WORKER } from '@mailroom/testing';
import { backdateEvents } from './backdate-events';
import { eachDialect } from './each-dialect';

const instanceId = randomUUID();

eachDialect((install) => {
  async function installed(options = {}) {
    const { system, tables, calls } = await install(options);
    const { owner } = system;
    const beat = async (app, values = {}) =>
      (await system.as(app)).call(recordHeartbeat, {
        instanceId,
        app,
        status: 'ready',
        waitingFor: null,
        engine: null,
        ...values,
      });
    const trace = (id) => owner.call(diagnosisRoutines.traceId, { id, limit: 10 });
    const explained = async (id) =>
      explain(await trace(id), await readKindHealth(owner), 'operator');
    const upload = await system.upload();
    const diagnosis = async () => (await explained(upload.documentId)).diagnosis;
    const code = async () => (await diagnosis()).code;
    const ask = (routine) => owner.callOne(routine, { ...upload, correlationId: randomUUID() });
    return { system, owner, tables, calls, upload, beat, trace, explained, diagnosis, code, ask };
  }

  describe('the diagnosis', () => {
    test('names each broken part in turn, as a job travels to its verdict', async () => {
      const { tables, calls, upload, beat, diagnosis, code } = await installed();
      expect(await code()).toBe('dispatcher_down');
      await beat('dispatcher');
      await calls.dispatch('connect ECONNREFUSED');
      expect(await code()).toBe('queue_unreachable');
      await tables.update('outbox', { due_at: LONG_AGO });
      await calls.dispatch();
      expect(await code()).toBe('no_worker');
      await beat('scan-worker', { status: 'waiting', waitingFor: 'scanner' });
      expect(await diagnosis()).toMatchObject({ code: 'dependency_down', dependency: 'scanner' });
      await beat('scan-worker', { instanceId: randomUUID() });
      expect(await code()).toBe('waiting_turn');
      const lease = await calls.lease(upload.jobId);
      expect(await code()).toBe('running');
      await calls.fail(lease, { retryInMs: 600_000 });
      expect(await diagnosis()).toMatchObject({ code: 'backing_off', until: expect.any(Date) });
      await tables.update('job', { due_at: LONG_AGO });
      await calls.crash(upload.jobId);
      expect(await code()).toBe('lease_expired');
      await calls.scan(upload.jobId);
      expect(await diagnosis()).toMatchObject({ code: 'done', actions: [] });
    });

    test('finds no fault in a job that is not due, though its workers have scaled to zero', async () => {
      const { calls, upload, beat, code } = await installed();
      await beat('dispatcher');

      await calls.fail(await calls.lease(upload.jobId), { retryInMs: 3_600_000 });

      expect(await code()).toBe('backing_off');
    });

    test('counts no process that is silent, has stopped, or only borrows a name', async () => {
      const { tables, beat, code } = await installed();
      await beat('dispatcher');
      await beat('purge-worker', { app: 'scan-worker' });
      expect(await code()).toBe('no_worker');
      await beat('scan-worker', { status: 'stopped' });
      expect(await code()).toBe('no_worker');
      await tables.update('heartbeat', { seen_at: LONG_AGO });
      expect(await code()).toBe('dispatcher_down');
    });

    test('sees a pause, which holds work back until it is lifted, and lifts no disabling', async () => {
      const { system, owner, calls, upload, code } = await installed();
      const pause = (paused) => owner.callOne(pauseJobKind, { kind: 'scan', paused });
      await pause(true);
      expect([await code(), await calls.dispatch()]).toEqual(['paused', []]);
      await pause(false);
      expect(await calls.dispatch()).toMatchObject([{ jobId: upload.jobId }]);
      await system.provision({ disable: ['scan'] });
      expect([await pause(false), await code()]).toEqual([{ state: 'disabled' }, 'disabled']);
    });

    test('follows a failure through its dismissal, retry, cancelling and deletion', async () => {
      const { owner, calls, upload, diagnosis, code, explained, ask } = await installed({
        maxAttempts: 1,
      });
      await calls.fail(await calls.lease(upload.jobId), { category: 'scanner_unavailable' });
      expect(await diagnosis()).toMatchObject({
        code: 'out_of_attempts',
        summary: expect.stringContaining('the scanner was unavailable'),
        actions: ['retry', 'cancel'],
      });
      await ask(cancelJob);
      expect(await code()).toBe('dismissed');
      const { jobId } = await ask(retryJob);
      expect((await explained(upload.jobId)).diagnosis.code).toBe('retried');
      await owner.call(cancelJob, { ...upload, jobId });
      expect(await diagnosis()).toMatchObject({ code: 'cancelled', jobId, actions: ['retry'] });
      await ask(deletionRoutines.deleteDocument);
      expect(await diagnosis()).toMatchObject({ code: 'dispatcher_down', actions: [] });
      expect((await explained(jobId)).diagnosis).toMatchObject({ code: 'deleted', actions: [] });
    });

    test('finds a later kind by any id, and offers no retry of an unknown outcome', async () => {
      const { system, tables, calls, upload, trace, diagnosis } = await installed({
        workers: [WORD_COUNT_WORKER],
      });
      await calls.scan(upload.jobId);
      const job = await tables.row('job', { kind: 'word-count' });
      const lease = await calls.lease(job.id, 'word-count');
      await (await system.as('word-count-worker')).call(beginEffect, lease);
      await calls.fail(lease, {}, 'word-count-worker');

      expect(await diagnosis()).toMatchObject({ code: 'outcome_unknown', actions: ['cancel'] });
      const ids = [job.document_id, job.version_id, job.correlation_id, job.id, randomUUID()];
      const found = await Promise.all(ids.map(trace));
      expect(found.map(({ length }) => length)).toEqual([2, 2, 2, 1, 0]);
    });
  });

  test('the engine is that of the live workers, or else of the last one', async () => {
    const { owner, tables, beat } = await installed();
    const engines = async () => (await readKindHealth(owner)).get('scan').engines;
    await beat('api', { engine: 'clamav' });
    expect(await engines()).toEqual([]);
    await beat('scan-worker', { engine: 'development' });
    await tables.update('heartbeat', { seen_at: LONG_AGO });
    expect(await engines()).toEqual(['development']);
    await beat('scan-worker', { instanceId: randomUUID(), engine: 'clamav' });
    expect(await engines()).toEqual(['clamav']);
  });

  test("the overview counts one workspace's verdicts, their times, and its past backlog", async () => {
    const { system, tables, calls, upload } = await installed();
    const slow = await system.upload();
    const failed = await system.upload();
    await calls.scan((await system.upload('other', await system.createWorkspace())).jobId);
    const created_at = new Date(Date.now() - 7_200_000).toISOString();
    await backdateEvents(system, { job_id: slow.jobId }, created_at);
    const scanning = { created_at, security_status: 'scanning' };
    await tables.update('document_version', scanning, { job_id: slow.jobId });
    await calls.scan(slow.jobId);
    await calls.fail(await calls.lease(failed.jobId), { retryInMs: null });

    const overview = await readOverview(await system.as('api'), upload.workspaceId, '24h');

    const sum = (name) => overview.series.reduce((total, span) => total + span[name], 0);
    expect([overview.series.length, sum('clean'), sum('blocked')]).toEqual([48, 1, 1]);
    expect(Math.max(...overview.series.map(({ p95Ms }) => p95Ms)) / 3_600_000).toBeCloseTo(2, 1);
    expect([0, -7, -3, -1].map((index) => overview.series.at(index).backlog)).toEqual([0, 0, 1, 1]);
    expect(overview.backlog).toMatchObject([{ kind: 'scan', queued: 1, running: 0 }]);
    expect(overview.needsAttention).toMatchObject({
      total: 1,
      newest: [{ diagnosis: { code: 'failed_permanently', jobId: failed.jobId } }],
    });
  });

  test('a search meets each job once, across workspaces, batches and equal times', async () => {
    const { system, owner, tables, upload } = await installed();
    const other = await system.createWorkspace();
    for (const workspace of [other, other, undefined, undefined])
      await system.upload('x', workspace);
    await tables.update('job', { created_at: LONG_AGO });
    const search = async (filter) => {
      const ids = [];
      for await (const { id } of searchJobs(owner, filter, 2)) ids.push(id);
      return ids.sort();
    };

    expect(await search({})).toEqual((await tables.rows('job')).map(({ id }) => id).sort());
    expect(await search({ limit: 3 })).toHaveLength(3);
    expect(await search({ workspaceId: other, kind: 'scan', status: 'queued' })).toHaveLength(2);
    expect(await search({ documentId: upload.documentId })).toEqual([upload.jobId]);
    for (const none of [{ since: new Date() }, { kind: 'purge' }, { category: 'timeout' }]) {
      expect(await search(none)).toEqual([]);
    }
  });
});
