import { randomUUID } from 'node:crypto';
import { automationRoutines } from '@mailroom/automation';
import {
  SecretBox,
  deliveryRoutines,
  destinationRoutines,
  findDestination,
  listPlatformDeliveries,
  newSecret,
  openSecrets,
  platformWebhookRoutines,
  resealSecrets,
  setPlatformWebhook,
  withdrawDeliveries,
} from '@mailroom/deliveries';
import { documentRoutines } from '@mailroom/documents';
import { cancelJob, retryJob } from '@mailroom/job-truth';
import { Settings } from '@mailroom/runtime';
import { DELIVERY_WORKER, LONG_AGO, plantDelivery, plantWebhook } from '@mailroom/testing';
import { AutomationCalls, RULES_WORKER } from './automation-calls';
import { DeliveryCalls } from './delivery-calls';
import { eachDialect } from './each-dialect';
import { EXTRACTOR, OutputCalls } from './output-calls';

const { open, begin, noteAnswer, resolve } = deliveryRoutines;
const WEBHOOK = { url: 'http://127.0.0.1/never-called', idempotent: true, rotateSecret: false };
const HOUR_MS = 3_600_000;

eachDialect((install) => {
  async function installed() {
    const { system, tables, calls } = await install({
      workers: [DELIVERY_WORKER, RULES_WORKER, EXTRACTOR],
    });
    const api = await system.as('api');
    const act = new DeliveryCalls(system);
    const box = new SecretBox(system.settings('api'));
    const keyOf = ({ workspaceId, destinationId }) => ({ workspaceId, id: destinationId });
    return {
      system,
      tables,
      calls,
      api,
      act,
      box,
      keyOf,
      rules: new AutomationCalls(system),
      async edit(target, changes) {
        const before = await findDestination(api, target.workspaceId, target.destinationId);
        const unchanged = { ...before, sealedSecret: null, keepOldSeconds: null };
        await api.call(destinationRoutines.update, { ...unchanged, ...changes });
      },
      async ending({ deliveryId }) {
        const { status, reason } = await tables.row('delivery', { id: deliveryId });
        return [status, reason];
      },
      async rescan(upload) {
        const values = { ...upload, keyHash: null };
        return (await act.as('api', documentRoutines.rescan, values)).jobId;
      },
    };
  }

  test('nothing announces as clean what a rescan has found malicious', async () => {
    const { system, tables, calls, api, act, box, rules, rescan } = await installed();
    await setPlatformWebhook(api, box, WEBHOOK);
    const upload = await system.upload();
    const { workspaceId } = upload;
    const { destinationId } = await plantWebhook(system, workspaceId, { idempotent: true });
    const steps = [{ type: 'deliver', destinationId }];
    for (const event of ['clean', 'text_extracted', 'blocked']) {
      await rules.addRule(workspaceId, { trigger: `document_version.${event}`, steps });
    }
    await calls.scan(upload.jobId);
    await rules.run();
    await new OutputCalls(system).extract('text');
    await rules.run();
    const { id: deliveryId, job_id: jobId } = await tables.row('delivery', {
      destination_id: destinationId,
      event_type: 'document_version.clean',
    });
    const { lease: connecting } = await act.claim(jobId);

    // The second scan ends later, and misses what the first has found.
    const finds = await rescan(upload);
    const misses = await rescan(upload);
    await calls.scan(finds, 'malicious');
    await rules.run();
    await calls.scan(misses);
    await rules.run();

    expect(await act.worker(begin, { ...connecting, revision: 1 })).toEqual({ begun: false });
    const { refusal } = await act.worker(open, connecting);
    await calls.fail(connecting, { category: refusal, retryInMs: null }, DELIVERY_WORKER.app);
    const endings = (await tables.rows('delivery')).map(({ body, status, reason }) => {
      const { type, data } = JSON.parse(body);
      return `${type.split('.')[1]} ${data.version.securityStatus} ${status} ${reason}`;
    });
    expect(endings.sort()).toEqual([
      ...Array(4).fill('blocked malicious pending null'),
      ...Array(2).fill('clean clean failed content_blocked'),
      'text_extracted clean failed content_blocked',
    ]);
    const key = { workspaceId, deliveryId, jobId };
    expect(await act.ask(resolve, { ...key, decision: 'resend' })).toBe('content_blocked');
    expect(await act.ask(retryJob, key)).toBe('content_blocked');
    const givenUp = await tables.rows('job', { status: 'needs_attention' });
    expect(givenUp.map(({ resolved_at: at }) => at !== null)).toEqual([true, true, true]);
  });

  test('an unknown delivery that is resent stays in doubt, however the new job ends short of a 2xx', async () => {
    const { api, act, edit, ending, keyOf } = await installed();
    const refuse = async (delivery) => {
      const lease = await act.begin(delivery);
      await act.worker(noteAnswer, { ...lease, responseStatus: 400, refused: true });
      await act.fail(lease, null);
    };
    const endings = [
      refuse,
      async ({ jobId }) => act.fail((await act.claim(jobId)).lease, null),
      (delivery) => act.ask(cancelJob, delivery),
      async (delivery) => {
        await edit(delivery, { approved: false });
        await withdrawDeliveries(api, keyOf(delivery));
      },
    ];
    const resend = async (delivery) => {
      expect(await act.ask(resolve, { ...delivery, decision: 'resend' })).toBe('resolved');
      return { ...delivery, jobId: (await act.read(delivery)).jobId };
    };

    for (const end of endings) {
      const delivery = await resend(await act.unknown());
      await end(delivery);
      expect((await ending(delivery))[0]).toBe('unknown');
      expect(await act.ask(retryJob, delivery)).toBe('outcome_unknown');
    }

    const decided = await act.unknown();
    await act.ask(resolve, { ...decided, decision: 'failed' });
    await refuse(await resend(decided));
    expect((await ending(decided))[0]).toBe('failed');
  });

  test('a request that was never answered stays in doubt after a later error', async () => {
    const { act, ending } = await installed();
    const delivery = await act.pending(true);
    await act.fail(await act.begin(delivery));

    const second = await act.begin(delivery);
    await act.worker(noteAnswer, { ...second, responseStatus: 502, refused: false });
    await act.fail(second, null);

    expect((await ending(delivery))[0]).toBe('unknown');
  });

  test('turning approval off gives up what waits, and turning it on again revives nothing', async () => {
    const { system, tables, api, act, edit, ending, keyOf } = await installed();
    const waiting = await act.pending(true);
    const other = await act.pending(true);
    const running = await plantDelivery(system, waiting, waiting.destinationId);
    await act.fail((await act.claim(waiting.jobId)).lease, HOUR_MS);
    const { lease } = await act.claim(running.jobId);
    const { due_at: dueAt } = await tables.row('job', { id: waiting.jobId });
    expect((await act.read(waiting)).nextAttemptAt).toEqual(dueAt);

    await edit(waiting, { approved: false });
    await withdrawDeliveries(api, keyOf(waiting));
    await edit(waiting, { approved: true });

    expect(await ending(waiting)).toEqual(['failed', 'destination_not_approved']);
    expect(await ending(other)).toEqual(['pending', null]);
    expect((await act.worker(open, lease)).refusal).toBe('destination_not_approved');
    expect(await act.ask(retryJob, waiting)).toBe('retried');
    const again = await act.claim((await act.read(waiting)).jobId);
    expect((await act.worker(open, again.lease)).refusal).toBeNull();
  });

  test("removing the platform's webhook gives up what waits in every workspace", async () => {
    const { system, calls, api, box } = await installed();
    const list = async () => (await listPlatformDeliveries(api, {}, { limit: 10 })).rows;
    await setPlatformWebhook(api, box, WEBHOOK);
    await calls.scan((await system.upload()).jobId);
    await calls.scan((await system.upload('x', await system.createWorkspace())).jobId);
    await withdrawDeliveries(api, null);
    expect(await list()).toMatchObject(Array(2).fill({ nextAttemptAt: expect.any(Date) }));

    await api.call(platformWebhookRoutines.remove, {});
    await withdrawDeliveries(api, null);

    const ended = { status: 'failed', reason: 'destination_not_approved', nextAttemptAt: null };
    expect(await list()).toMatchObject([ended, ended]);
  });

  test('a destination is deleted only while no rule names it, and a race with a rule has one winner', async () => {
    const { system, api, rules } = await installed();
    const workspaceId = await system.createWorkspace();
    const remove = async (id) =>
      (await api.callOne(destinationRoutines.delete, { workspaceId, id })).outcome;
    const name = (destinationId) =>
      rules.addRule(workspaceId, { enabled: false, steps: [{ type: 'deliver', destinationId }] });

    const { destinationId: named } = await plantWebhook(system, workspaceId);
    const automationId = await name(named.toUpperCase());
    expect(await remove(named)).toBe('in_use');
    await api.call(automationRoutines.delete, { workspaceId, automationId });
    expect([await remove(named), await remove(named)]).toEqual(['deleted', 'not_found']);
    await expect(name(named)).rejects.toThrow('unknown_destination');

    for (let round = 0; round < 10; round++) {
      const { destinationId } = await plantWebhook(system, workspaceId);
      const saving = name(destinationId).then(
        () => 'saved',
        ({ message }) => message,
      );
      const outcomes = await Promise.all([saving, remove(destinationId)]);
      expect(['saved,in_use', 'unknown_destination,deleted']).toContain(outcomes.join());
    }
  });

  test('a replaced secret is in use until its time is up, and moves to a new key with the other', async () => {
    const { system, tables, api, box, edit } = await installed();
    const workspaceId = await system.createWorkspace();
    const { destinationId: id, secret: first } = await plantWebhook(system, workspaceId);
    const inUse = async (keys) =>
      openSecrets(keys, await api.callOne(destinationRoutines.findInbound, { ids: [id] }), id);
    const second = newSecret();
    const newKey = randomUUID();
    const boxOf = (...keys) => new SecretBox(new Settings({ SECRET_ENCRYPTION_KEYS: keys.join() }));

    const rotation = { sealedSecret: box.seal(second, id), keepOldSeconds: 600 };
    await edit({ workspaceId, destinationId: id }, rotation);
    await edit({ workspaceId, destinationId: id }, { name: 'Renamed' });
    expect(await inUse(box)).toEqual([second, first]);

    const bothKeys = boxOf(newKey, system.credentials.api.SECRET_ENCRYPTION_KEYS);
    expect(await resealSecrets(system.owner, bothKeys)).toBe(2);
    expect(await inUse(boxOf(newKey))).toEqual([second, first]);

    await tables.update('destination', { old_secret_until: LONG_AGO });
    expect(await inUse(boxOf(newKey))).toEqual([second]);
  });
});
