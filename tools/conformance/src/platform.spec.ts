import { randomUUID } from 'node:crypto';
import {
  SecretBox,
  checkRoutines,
  deliveryRoutines,
  destinationRoutines,
  listPlatformDeliveries,
  platformWebhookRoutines,
  setPlatformWebhook,
} from '@mailroom/deliveries';
import { findVersion, requestRescan, versionJson } from '@mailroom/documents';
import { cancelJob, readTimeline, retryJob } from '@mailroom/job-truth';
import { DELIVERY_WORKER } from '@mailroom/testing';
import { createKey, createWorkspace, revokeKey } from '@mailroom/workspaces';
import { DeliveryCalls } from './delivery-calls';
import { eachDialect } from './each-dialect';

const WEBHOOK = { url: 'http://127.0.0.1/never-called', idempotent: false, rotateSecret: false };

eachDialect((install) => {
  test('racing creations with one external id make one workspace, and case counts', async () => {
    const api = await (await install()).system.as('api');
    const create = (externalId) => createWorkspace(api, 'Acme', externalId);

    const racers = await Promise.all(Array(8).fill('acme').map(create));
    const others = await Promise.all(['ACME', null, null].map(create));

    expect(new Set(racers.map(({ id }) => id)).size).toBe(1);
    expect(racers.filter(({ created }) => created)).toHaveLength(1);
    expect(others.map(({ created }) => created)).toEqual([true, true, true]);
  });

  test("the API's login can neither make nor revoke a platform key", async () => {
    const { system } = await install();
    const api = await system.as('api');
    const { id } = await createKey(system.owner, { role: 'platform' });

    await expect(createKey(api, { role: 'platform' })).rejects.toThrow(/Permission denied/);
    await expect(revokeKey(api, id)).rejects.toThrow(/Permission denied/);
  });

  async function withWebhook(options = { workers: [DELIVERY_WORKER] }) {
    const installed = await install(options);
    const api = await installed.system.as('api');
    const box = new SecretBox(installed.system.settings('api'));
    const set = (more = {}) => setPlatformWebhook(api, box, { ...WEBHOOK, ...more });
    const list = async () => (await listPlatformDeliveries(api, {}, { limit: 10 })).rows;
    return { ...installed, api, box, set, list, act: new DeliveryCalls(installed.system) };
  }

  test('racing requests make one webhook, and its secret is the one that was shown', async () => {
    const { system, calls, box, set, list, act } = await withWebhook();

    const secrets = (await Promise.all([set(), set(), set()])).flatMap(
      ({ secret }) => secret ?? [],
    );
    await calls.scan((await system.upload()).jobId);

    const { lease } = await act.claim((await list())[0].jobId);
    const { sealedSecret, destinationId, url } = await act.worker(deliveryRoutines.open, lease);
    expect([url, box.open(sealedSecret, destinationId)]).toEqual([WEBHOOK.url, ...secrets]);
    expect(await act.worker(deliveryRoutines.begin, { ...lease, revision: 2 })).toEqual({
      begun: true,
    });
  });

  test("every workspace's verdicts are delivered in a rule's words, until the webhook is removed", async () => {
    const { system, tables, calls, api, set, list } = await withWebhook();
    await set();
    const clean = await system.upload();
    const abandoned = await system.upload('x', await system.createWorkspace());
    const name = '"Résumé" \\ 秘密 😀.pdf';
    const fields = { nul: '\0', list: [1, { a: null }] };
    await tables.update('document', { name, fields: JSON.stringify(fields) });

    await calls.scan(clean.jobId);
    await calls.fail(await calls.lease(abandoned.jobId), { retryInMs: null });
    await api.call(platformWebhookRoutines.remove, {});
    await calls.scan((await system.upload()).jobId);

    const bodyOf = async ({ workspaceId, documentId }, type) => {
      const version = versionJson(await findVersion(api, { workspaceId, id: documentId }, 1));
      const data = {
        workspaceId,
        documentId,
        externalId: null,
        parentId: null,
        name,
        tags: ['test'],
        fields,
        version,
      };
      const timestamp = expect.stringMatching(/^\d{4}-\d\d-\d\dT[\d:.]+Z$/);
      return { type, timestamp, data: JSON.parse(JSON.stringify(data)) };
    };
    expect((await list()).map(({ body }) => JSON.parse(body))).toEqual([
      await bodyOf(abandoned, 'document_version.blocked'),
      await bodyOf(clean, 'document_version.clean'),
    ]);
  });

  test.each([
    ['malicious', 'malware_found'],
    ['unscannable', 'encrypted'],
  ])(
    'a clean scan that ends after a later one said %s is announced as that',
    async (securityStatus, reason) => {
      const { system, calls, api, set, list } = await withWebhook();
      const { workspaceId, documentId: id, jobId } = await system.upload();
      const rescan = await requestRescan(api, { workspaceId, id }, { correlationId: randomUUID() });
      await calls.scan(rescan.jobId, securityStatus);
      await set();

      await calls.scan(jobId);

      expect((await list()).map(({ body }) => JSON.parse(body))).toMatchObject([
        {
          type: 'document_version.blocked',
          data: { version: { number: 1, securityStatus, reason } },
        },
      ]);
    },
  );

  test('a rescan that fails is announced as blocked only if the bytes are not served', async () => {
    const { system, tables, calls, api, set, list } = await withWebhook();
    const served = await system.upload();
    const lost = await system.upload();
    const refused = await system.upload();
    await calls.scan(served.jobId);
    await calls.scan(lost.jobId);
    await calls.scan(refused.jobId, 'unscannable');
    await set();
    const failRescan = async ({ workspaceId, documentId: id }, category) => {
      const { jobId } = await requestRescan(
        api,
        { workspaceId, id },
        { correlationId: randomUUID() },
      );
      await calls.fail(await calls.lease(jobId), { category, retryInMs: null });
    };

    await failRescan(served, 'timeout');
    await failRescan(served, 'scanner_unavailable');
    await failRescan(lost, 'blob_missing');
    await failRescan(refused, 'timeout');

    expect((await list()).map(({ body }) => JSON.parse(body))).toMatchObject(
      [refused, lost].map(({ documentId }) => ({
        type: 'document_version.blocked',
        data: { documentId },
      })),
    );
    const blocked = { document_id: served.documentId, action: 'document_version.blocked' };
    expect(await tables.rows('event', blocked)).toEqual([]);
    const { rows } = await readTimeline(api, served, { limit: 100 });
    expect(rows.filter(({ type }) => type === 'verdict').map(({ version }) => version)).toEqual([
      1, 2, 3,
    ]);
  });

  test('a verdict commits though nothing is installed to deliver it', async () => {
    const { system, tables, calls, set } = await withWebhook({ workers: [] });
    await set();

    await calls.scan((await system.upload()).jobId);

    expect(await tables.rows('job')).toMatchObject([{ status: 'succeeded' }]);
  });

  test("a tenant's calls neither show nor change the platform's webhook and deliveries", async () => {
    const { system, tables, calls, api, set, list, act } = await withWebhook();
    await set();
    const { workspaceId, jobId: scanId } = await system.upload();
    await calls.scan(scanId);
    const [{ id: deliveryId, jobId }] = await list();
    const webhook = await tables.row('destination', {});
    const key = { workspaceId, deliveryId, jobId, correlationId: randomUUID() };

    for (const scope of ['off', 'platform']) {
      const seen = await api.transaction(async (query) => {
        await query(system.server.setContext('workspace_id', workspaceId));
        await query(system.server.setContext('background', scope));
        return query(
          'SELECT id FROM mailroom.destination_summary UNION SELECT id FROM mailroom.delivery_summary',
        );
      });
      expect(seen).toEqual([]);
    }
    const edit = {
      ...WEBHOOK,
      name: 'x',
      checkUrl: null,
      approved: false,
      sealedSecret: null,
      keepOldSeconds: null,
    };
    await api.call(destinationRoutines.update, { ...edit, ...key, id: webhook.id, revision: 2 });
    expect(await tables.row('destination', {})).toEqual(webhook);
    expect(await api.call(destinationRoutines.findInbound, { ids: [webhook.id] })).toEqual([]);
    expect(await act.ask(cancelJob, key)).toBe('operator_only');
    expect(await act.ask(checkRoutines.request, key)).toBe('not_found');

    expect(await system.owner.callOne(cancelJob, key)).toEqual({ outcome: 'cancelled' });
    expect(await act.ask(retryJob, key)).toBe('operator_only');
    expect((await system.owner.callOne(retryJob, key)).outcome).toBe('retried');
  });
});
