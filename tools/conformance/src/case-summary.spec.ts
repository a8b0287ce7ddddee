import { randomUUID } from 'node:crypto';
import { deletionRoutines, documentRoutines, uploadRoutines } from '@mailroom/documents';
import { DELIVERY_WORKER, LONG_AGO, plantDelivery, plantWebhook } from '@mailroom/testing';
import { AutomationCalls, RULES_WORKER } from './automation-calls';
import { eachDialect } from './each-dialect';
import { EXTRACTOR, OutputCalls } from './output-calls';

// An inner routine has no grant, and each dialect returns its result in its own way.
const READ = {
  postgres: ['SET LOCAL search_path = mailroom', 'SELECT read_case_summary($1, $2) AS summary'],
  mssql: [
    'SET NOCOUNT ON',
    `DECLARE @summary nvarchar(max);
     EXEC mailroom.read_case_summary @0, @1, @summary OUTPUT;
     SELECT @summary AS summary`,
  ],
};

eachDialect((install) => {
  async function withText(text: string) {
    const { system, tables, calls } = await install({
      workers: [RULES_WORKER, EXTRACTOR, DELIVERY_WORKER],
    });
    const upload = await system.upload();
    const rules = new AutomationCalls(system);
    await rules.addRule(upload.workspaceId);
    await calls.scan(upload.jobId);
    await new OutputCalls(system).extract(text);
    await rules.run();

    const [prepare, call] = READ[system.owner.dialect.name];
    const read = (workspaceId = upload.workspaceId) =>
      system.owner.transaction(async (query) => {
        await query(prepare);
        const [{ summary }] = await query(call, [workspaceId, upload.documentId]);
        return JSON.parse(summary);
      });
    return { system, tables, upload, read };
  }

  test('a case summary holds the history, and quotes text only while its gate is open', async () => {
    const { system, tables, upload, read } = await withText('é'.repeat(2001));
    const { destinationId } = await plantWebhook(system, upload.workspaceId);
    const { deliveryId } = await plantDelivery(system, upload, destinationId);
    const version = await tables.row('document_version', { job_id: upload.jobId });
    const { sha256 } = await tables.row('blob', { id: version.blob_id });

    const summary = await read();
    expect(summary).toMatchObject({
      id: upload.documentId,
      name: 'test file.txt',
      revision: 2,
      latestCleanVersion: 1,
      versionCount: 1,
      runCount: 1,
      deliveryCount: 1,
      versions: [{ number: 1, size: 13, sha256, securityStatus: 'clean', reason: null }],
      runs: [{ automationName: 'Rule', versionNumber: 1, status: 'succeeded' }],
      deliveries: [{ id: deliveryId, destinationName: 'Test', status: 'pending' }],
      excerpt: { versionId: version.id, page: 1, pageCount: 1, text: 'é'.repeat(2000), cut: true },
    });
    expect(JSON.parse(summary.tags)).toEqual(['test', 'seen']);
    expect(new Date(summary.versions[0].createdAt).getTime()).toBe(Number(version.created_at));
    expect(await read(await system.createWorkspace())).toBeNull();

    await tables.update('blob', { found_malicious_at: LONG_AGO });
    expect(await read()).toMatchObject({ versions: [{ gate: 'blocked' }], excerpt: null });
  });

  test('a case summary lists the newest 100 versions, and nothing after a delete', async () => {
    const { system, upload, read } = await withText('text');
    const api = await system.as('api');
    const { workspaceId, documentId } = upload;
    const request = { workspaceId, documentId, correlationId: randomUUID() };
    const reserve = { workspaceId, count: 100, leaseSeconds: 600 };
    for (const { blobId } of await api.call(uploadRoutines.reserve, reserve)) {
      await api.call(documentRoutines.acceptUpload, {
        ...request,
        blobId,
        size: 1,
        sha256: 'ab',
        contentType: 'text/plain',
        keyHash: null,
        name: null,
        words: [],
        externalId: null,
        tags: null,
        fields: null,
      });
    }

    const { versions, versionCount, excerpt } = await read();
    expect([versionCount, versions.length, versions[0].number]).toEqual([101, 100, 101]);
    expect(excerpt).toMatchObject({ version: 1, text: 'text', cut: false });

    await api.call(deletionRoutines.deleteDocument, request);
    expect(await read()).toBeNull();
  });
});
