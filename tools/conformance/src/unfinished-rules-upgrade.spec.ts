import { randomUUID } from 'node:crypto';
import { diagnose, diagnosisRoutines, retryJob } from '@mailroom/job-truth';
import { eachDialect } from './each-dialect';
import { insert, plantOldStates } from './upgrade/plant';
import { Release, VERSIONS } from './upgrade/release';

const FACT = 'document_version.text_extracted';

eachDialect((_, systems) => {
  test('a run that an earlier release ended at the time limit gets an alert, and a retry', async () => {
    const system = await systems.empty();
    const { tables, owner } = system;
    await new Release(system).endingAt(VERSIONS.find((name) => name >= '0016')).migrate();
    const [scan] = (await plantOldStates(system)).values();
    const { workspace_id, document_id, version_id } = await tables.row('job', { id: scan.jobId });
    const kind = { ...(await tables.row('job_kind')), kind: 'automation', queue: 'rules' };
    await insert(system, { job_kind: kind });

    const unfinished = randomUUID();
    const other = randomUUID();
    for (const [id, reason] of [
      [unfinished, 'time_limit'],
      [other, 'match_too_long'],
    ]) {
      const steps = JSON.stringify([{ step: {}, outcome: 'failed', reason }]);
      await insert(system, {
        automation: {
          id,
          workspace_id,
          name: 'Old',
          fact: FACT,
          conditions: '{}',
          steps: '[]',
          reads_text: true,
          enabled: true,
          include_rescans: false,
        },
        automation_run: {
          id,
          workspace_id,
          document_id,
          version_id,
          fact: FACT,
          automation_id: id,
          automation_revision: 1,
          status: 'failed',
          steps,
          job_id: id,
          correlation_id: id,
        },
      });
    }

    await new Release(system).migrate();

    const { id } = await tables.row('job', { kind: 'automation' });
    const [trace] = await owner.call(diagnosisRoutines.traceId, { id, limit: 1 });
    expect(diagnose(trace, new Map([['automation', {}]]), 'tenant').diagnosis).toMatchObject({
      code: 'rule_unfinished',
      summary: expect.stringContaining(unfinished),
      automationIds: [unfinished],
      actions: ['retry', 'cancel'],
    });
    expect(await tables.rows('outbox', { job_id: id, purpose: 'needs_attention' })).toHaveLength(1);
    const retry = await owner.callOne(retryJob, { ...scan, jobId: id, correlationId: id });
    expect(await tables.row('job', { id: retry.jobId })).toMatchObject({
      event_type: FACT,
      remainder: unfinished,
    });
  });
});
