import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { SecretBox, setPlatformWebhook } from '@mailroom/deliveries';
import { acceptUpload, passGate, scheduleRescans } from '@mailroom/documents';
import { automaticRescanRoutines, rescan } from '@mailroom/scanning';
import { Storage } from '@mailroom/storage';
import { DELIVERY_WORKER, LONG_AGO } from '@mailroom/testing';
import { limitRoutines } from '@mailroom/workspaces';
import { eachDialect } from './each-dialect';
import { OutputCalls, SPLITTER } from './output-calls';
import { codes } from './reconciling';

const MALWARE = { status: 'malicious', reason: 'malware_found', signature: 'Found.Later' };
const clamd = (number) => ({
  engineName: 'clamav',
  engineVersion: '1',
  signatureVersion: String(number),
});

eachDialect((install) => {
  async function rig(workers = []) {
    const { system, tables, calls } = await install({ workers });
    const api = await system.as('api');
    const scanner = await system.as('scan-worker');
    const dispatcher = await system.as('dispatcher');
    const open = (where = {}) =>
      tables.rows('job', { event_type: 'signatures.changed', status: 'queued', ...where });
    return {
      system,
      tables,
      calls,
      api,
      scanner,
      open,
      async cleared(workspaceId?) {
        const upload = await system.upload('bytes', workspaceId);
        await calls.scan(upload.jobId);
        return upload;
      },
      /** A scanner reports its signatures, and the dispatcher makes a round. Counts what is open. */
      async report(number, policy = {}, most = 250) {
        const values = { ...clamd(number), builtAt: null, days: 7, intervalSeconds: 0, ...policy };
        await scanner.call(automaticRescanRoutines.report, values);
        await dispatcher.call(scheduleRescans, { most });
        return (await open()).length;
      },
      async finish(job, number, result = {}) {
        const values = { status: 'clean', reason: null, signature: null, ...result };
        const lease = await calls.lease(job.id);
        await scanner.call(automaticRescanRoutines.record, {
          ...lease,
          ...clamd(number),
          ...values,
        });
      },
      gate: async ({ workspaceId, documentId }, number?) =>
        (await passGate(api, { workspaceId, id: documentId }, number)).outcome,
    };
  }

  test('no result but malware closes a gate or adds a version', async () => {
    const { tables, open, cleared, report, finish, gate } = await rig();
    const upload = await cleared();
    const results = [
      { status: 'clean' },
      { status: 'failed' },
      { status: 'unscannable', reason: 'limits_exceeded' },
    ];

    for (const [number, result] of results.entries()) {
      expect(await report(number)).toBe(1);
      await finish((await open())[0], number, result);
      expect(await gate(upload)).toBe('open');
      expect(await report(number)).toBe(0);
    }

    expect(await tables.rows('document_version')).toHaveLength(1);
    expect(await tables.rows('event', { action: 'document.rescanned' })).toHaveLength(3);
  });

  test('a later date is a change, which waits for the interval and for the newest signatures', async () => {
    const { system, tables, calls, scanner, open, cleared, report, finish } = await rig();
    const built = (day) => ({ builtAt: new Date(Date.UTC(2026, 0, day)), intervalSeconds: 600 });
    await cleared();
    await report(5, built(2));
    await finish((await open())[0], 5);

    await tables.update('blob', { rescanned_at: LONG_AGO });
    expect([await report(5, built(1)), await report(5, built(2)), await report(4)]).toEqual([
      0, 0, 0,
    ]);
    expect(await report(5, built(3))).toBe(1);
    await finish((await open())[0], 5);
    expect(await report(6, built(4))).toBe(0);
    await tables.update('blob', { rescanned_at: LONG_AGO });
    expect(await report(6, built(4))).toBe(1);

    const [{ id }] = await open();
    const lease = await calls.lease(id);
    const begin = (number) =>
      scanner.callOne(automaticRescanRoutines.begin, { ...lease, ...clamd(number) });
    expect([(await begin(5)).isBehind, (await begin(6)).isBehind]).toEqual([true, false]);
    expect(await codes(system)).not.toContain('rescan_overdue');
    await tables.update('job', { created_at: LONG_AGO }, { id });
    expect(await codes(system)).toContain('rescan_overdue');
  });

  test('malware in replaced bytes closes them and their child, is announced, and can be appealed', async () => {
    const { system, tables, calls, api, open, cleared, report, finish, gate } = await rig([
      SPLITTER,
      DELIVERY_WORKER,
    ]);
    const scanAll = async () => {
      for (const { id } of await tables.rows('job', { kind: 'scan', status: 'queued' }))
        await calls.scan(id);
    };
    const upload = await cleared();
    const { workspaceId, documentId } = upload;
    await new OutputCalls(system).split();
    await acceptUpload(api, new Storage(system.settings('api')), {
      workspaceId,
      documentId,
      name: 'new.txt',
      correlationId: randomUUID(),
      content: Readable.from([Buffer.from('other bytes')]),
    });
    await scanAll();
    const [{ id: childId }] = await tables.rows('document', { parent_id: documentId });
    const gates = () =>
      Promise.all([gate(upload, 1), gate({ workspaceId, documentId: childId }), gate(upload)]);
    const webhook = { url: 'https://platform.example', idempotent: true, rotateSecret: false };
    await setPlatformWebhook(api, new SecretBox(system.settings('api')), webhook);
    const first = await tables.row('document_version', { document_id: documentId, number: 1 });

    await report(1);
    for (const job of await open())
      await finish(job, 1, job.version_id === first.id ? MALWARE : {});

    expect(await gates()).toEqual(['blocked', 'blocked', 'open']);
    const { body } = await tables.row('delivery', { document_id: documentId });
    const { status: securityStatus, ...finding } = MALWARE;
    expect(JSON.parse(body)).toMatchObject({
      type: 'document_version.blocked',
      data: { version: { number: 1, securityStatus, ...finding } },
    });

    const filter = {
      workspaceId,
      since: null,
      before: null,
      engine: null,
      signature: 'Found.Later',
    };
    const appeal = { superseded: true, dryRun: false, batchSize: 9, correlationId: randomUUID() };
    for await (const { outcome } of rescan(system.owner, { ...appeal, filter }))
      expect(outcome).toBe('started');
    await scanAll();
    expect(await gates()).toEqual(['open', 'open', 'open']);
  });

  test('a workspace with a low cap on running jobs leaves places for the others', async () => {
    const { system, tables, open, cleared, report } = await rig();
    const capped = await system.createWorkspace();
    const other = await system.createWorkspace();
    for (let i = 0; i < 23; i++) await cleared(capped);
    await cleared(other);
    await tables.update('blob', { rescanned_at: new Date(1e12) }, { workspace_id: other });
    await system.owner.call(limitRoutines.set, {
      workspaceId: capped,
      changes: { runningJobs: 1 },
    });

    await report(1, {}, 22);
    await report(1, {}, 22);

    expect(await open({ workspace_id: capped })).toHaveLength(21);
    expect(await open({ workspace_id: other })).toHaveLength(1);
  });
});
