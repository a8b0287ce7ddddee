import { randomUUID } from 'node:crypto';
import { saveAutomation } from '@mailroom/automation';
import { editDocument, findDocument, tagsOf } from '@mailroom/documents';
import { claimJob } from '@mailroom/job-truth';
import { beginScan, commitVerdict } from '@mailroom/scanning';
import { until, useSystems } from '@mailroom/testing';
import { startWorker } from '@mailroom/worker';
import { Module } from '@nestjs/common';
import manifest from '../manifest.json';
import { Automation } from './automation';

@Module({ providers: [Automation] })
class RulesAlone {}

const systems = useSystems();

test('a plan that an edit overtakes is made afresh by the next attempt', async () => {
  const kinds = manifest.kinds.filter(({ kind }) => kind === 'automation');
  const system = await systems.install({ workers: [{ ...manifest, kinds }] });
  const { workspaceId, documentId: id, jobId } = await system.upload();
  const api = await system.as('api');
  const key = { workspaceId, id };
  await saveAutomation(
    api,
    { workspaceId, id: randomUUID(), revision: null },
    {
      name: 'Rule',
      trigger: 'document_version.blocked',
      enabled: true,
      includeRescans: false,
      when: {},
      steps: [{ type: 'add_tag', tag: 'by rule' }],
    },
  );
  const request = {
    ...(await system.wakeUp(jobId)),
    kind: 'scan',
    jobId,
    leaseSeconds: 600,
    alone: true,
  };
  const { lease } = await claimJob(await system.as('scan-worker'), request);
  await lease.call(beginScan, {});
  await commitVerdict(lease, {
    contentType: null,
    activeContent: null,
    verdict: { status: 'unscannable', reason: 'encrypted' },
    engine: { name: 'test', version: '1', signatureVersion: null },
    etag: '"0x1"',
  });
  lease.release();
  const commit = jest.spyOn(Automation.prototype, 'commit');
  commit.mockImplementationOnce(async function (job, plan) {
    await editDocument(api, key, { tags: ['by user'] }, () => true);
    return this.commit(job, plan);
  });

  const context = await system.context(manifest.app, { JOB_BACKOFF_SECONDS: '1' });
  system.onClose(await startWorker(context, RulesAlone));
  const ended = await until(async () => {
    const job = await system.tables.row('job', { kind: 'automation' });
    return job.finished_at && job;
  });

  expect(ended).toMatchObject({
    status: 'succeeded',
    attempts: 2,
    last_error_category: 'subject_changed',
  });
  expect(tagsOf(await findDocument(api, key))).toEqual(['by user', 'by rule']);
  expect(await system.tables.rows('automation_run')).toHaveLength(1);
});
