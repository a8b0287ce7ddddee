import { randomUUID } from 'node:crypto';
import {
  SecretBox,
  checkRoutines,
  deliveryRoutines,
  destinationRoutines,
  resealSecrets,
} from '@mailroom/deliveries';
import { deletionRoutines } from '@mailroom/documents';
import { cancelJob, retryJob } from '@mailroom/job-truth';
import { reconciliationRoutines } from '@mailroom/reconciliation';
import { restoreRoutines } from '@mailroom/restore';
import { Settings } from '@mailroom/runtime';
import { DELIVERY_WORKER, LONG_AGO, plantDelivery, plantWebhook } from '@mailroom/testing';
import { DeliveryCalls } from './delivery-calls';
import { eachDialect } from './each-dialect';

const { open, begin, noteAnswer, finish, resolve } = deliveryRoutines;
const LISTENER = {
  app: 'listener',
  kinds: [{ kind: 'listen', subscribesTo: ['delivery.receipt_received'] }],
};

eachDialect((install) => {
  async function installed() {
    const { system, tables, calls } = await install({
      workers: [DELIVERY_WORKER, LISTENER],
      grant: ['retention'],
    });
    const act = new DeliveryCalls(system);
    const status = async (delivery) => (await act.read(delivery))?.status;
    const job = ({ jobId }) => tables.row('job', { id: jobId });
    const change = ({ destinationId }, values) =>
      tables.update('destination', { revision: 2, ...values }, { id: destinationId });
    return { system, tables, calls, act, status, job, change };
  }

  describe('a delivery', () => {
    test('that may have arrived is held through a crash, a cancel and a retry, until an admin resends it', async () => {
      const { calls, act, status, job } = await installed();
      const crashed = await act.pending();
      const cancelled = await act.pending();
      const unsent = await act.pending();
      const lease = await act.begin(crashed);
      await act.begin(cancelled);
      await calls.expire(crashed.jobId);

      expect((await act.claim(crashed.jobId)).outcome).toBe('given_up');
      expect(await act.worker(finish, { ...lease, responseStatus: 200 })).toEqual({ held: false });
      for (const delivery of [cancelled, unsent]) await act.ask(cancelJob, delivery);
      expect(await Promise.all([crashed, cancelled, unsent].map(status))).toEqual([
        'unknown',
        'unknown',
        'failed',
      ]);
      expect(await act.ask(retryJob, crashed)).toBe('outcome_unknown');
      expect(await act.ask(retryJob, unsent)).toBe('retried');

      const resends = [1, 2, 3].map(() => act.ask(resolve, { ...crashed, decision: 'resend' }));
      expect((await Promise.all(resends)).sort()).toEqual(['not_held', 'not_held', 'resolved']);
      expect((await job(crashed)).resolved_at).not.toBeNull();
      const again = await act.claim((await act.read(crashed)).jobId);
      expect(await act.worker(open, again.lease)).toMatchObject({
        id: crashed.deliveryId,
        body: crashed.body,
        refusal: null,
      });
    });

    test('stays in doubt after a later refusal, and is not sent again once idempotence is withdrawn', async () => {
      const { act, status, change } = await installed();
      const delivery = await act.pending(true);
      expect(await act.fail(await act.begin(delivery))).toBe('retry_scheduled');
      const second = await act.begin(delivery);
      await act.worker(noteAnswer, { ...second, responseStatus: 429, refused: true });
      await act.fail(second);

      await change(delivery, { idempotent: false });

      const { lease } = await act.claim(delivery.jobId);
      expect((await act.worker(open, lease)).refusal).toBe('outcome_unknown');
      expect(await act.worker(begin, { ...lease, revision: 1 })).toEqual({ begun: false });
      expect(await act.worker(open, { ...lease, token: randomUUID() })).toBeUndefined();
      await act.fail(lease, null);
      expect(await status(delivery)).toBe('unknown');
      expect(await act.ask(retryJob, delivery)).toBe('outcome_unknown');
    });

    test('that is retried in doubt stays in doubt, even if the new job never reaches its destination', async () => {
      const { act, status } = await installed();
      const delivery = await act.pending(true);
      await act.fail(await act.begin(delivery), null);
      expect(await act.ask(retryJob, delivery)).toBe('retried');

      await act.fail((await act.claim((await act.read(delivery)).jobId)).lease, null);

      expect(await status(delivery)).toBe('unknown');
    });

    test("is settled by its own destination's first receipt, whose duplicates change nothing", async () => {
      const { system, tables, act, status, job } = await installed();
      const held = await act.unknown();
      const sending = await act.pending();
      const lease = await act.begin(sending);
      const stranger = await system.createWorkspace();

      expect(await act.receipt({ ...held, destinationId: sending.destinationId }, 'failed')).toBe(
        'not_found',
      );
      expect(await act.receipt({ ...held, workspaceId: stranger }, 'failed')).toBe('not_found');
      expect(await act.ask(resolve, { ...held, workspaceId: stranger, decision: 'failed' })).toBe(
        'not_found',
      );
      const copies = await Promise.all([1, 2, 3].map(() => act.receipt(held, 'delivered')));
      expect(copies.sort()).toEqual(['accepted', 'duplicate', 'duplicate']);
      expect(await tables.rows('job', { kind: 'listen' })).toHaveLength(1);
      expect(await act.receipt(held, 'failed', 'msg_2')).toBe('accepted');
      expect(await act.read(held)).toMatchObject({ status: 'delivered', settledBy: 'receipt' });
      expect((await job(held)).resolved_at).not.toBeNull();

      await act.receipt(sending, 'failed');
      expect(await act.worker(finish, { ...lease, responseStatus: 202 })).toEqual({ held: true });
      expect(await status(sending)).toBe('failed');
    });

    test("has a ceiling of its own, which an operator's setting overrides", async () => {
      const { system, tables } = await installed();
      const ceilings = async (options) => {
        await system.provision(options);
        const kinds = ['scan', 'delivery'].map((kind) => tables.row('job_kind', { kind }));
        return (await Promise.all(kinds)).map((row) => row.max_attempts);
      };

      expect(await ceilings({})).toEqual([5, 92]);
      expect(await ceilings({ maxAttempts: 2 })).toEqual([2, 2]);
      expect(await ceilings({ maxAttempts: 3, ownMaxAttempts: { delivery: 40 } })).toEqual([3, 40]);
      expect(await ceilings({})).toEqual([3, 40]);
    });

    test("cannot go to another workspace's destination", async () => {
      const { system } = await installed();
      const { destinationId } = await plantWebhook(system, await system.createWorkspace());

      await expect(plantDelivery(system, await system.upload(), destinationId)).rejects.toThrow(
        'its own workspace',
      );
    });

    test('that was pending in a backup is unknown after the restore, and ages out only once settled', async () => {
      const { system, tables, calls, act, status } = await installed();
      const settled = await act.pending(true);
      const held = await act.pending();

      expect(await system.owner.call(restoreRoutines.settle, {})).toContainEqual({
        change: 'deliveries_held',
        total: 2,
      });
      expect([await status(settled), await status(held)]).toEqual(['unknown', 'unknown']);
      expect((await act.claim(held.jobId)).outcome).toBe('finished');

      await act.receipt(settled, 'delivered');
      await calls.dispatch();
      await tables.update(
        'job',
        { finished_at: LONG_AGO, resolved_at: LONG_AGO },
        { kind: 'delivery' },
      );
      await act.as('reconciler', reconciliationRoutines.pruneJobs, { days: 1, limit: 10 });
      expect(Object.keys(await tables.mentioning(settled.deliveryId))).toEqual(['event']);
      expect(await status(held)).toBe('unknown');
    });

    test('is hidden and refused once its document has expired', async () => {
      const { tables, act } = await installed();
      const delivery = await act.pending();
      await tables.update('document', { own_expires_at: LONG_AGO });

      expect(await act.read(delivery)).toBeNull();
      const { lease } = await act.claim(delivery.jobId);
      expect(await act.worker(open, lease)).toMatchObject({ refusal: 'content_blocked' });
    });

    test('is hidden when its document is deleted, and erased with it', async () => {
      const { tables, calls, act } = await installed();
      const delivery = await act.fillTables();

      const { jobId } = await act.as('api', deletionRoutines.deleteDocument, delivery);
      expect(await act.read(delivery)).toBeNull();
      await act.as('purge-worker', deletionRoutines.finishPurge, await calls.lease(jobId, 'purge'));

      expect(Object.keys(await tables.mentioning(delivery.deliveryId))).toEqual(['event']);
    });
  });

  test('a secret is stored encrypted, and can be moved to a new key', async () => {
    const { system, tables, act } = await installed();
    const { destinationId: id, secret } = await plantWebhook(
      system,
      await system.createWorkspace(),
    );
    const box = (...keys) => new SecretBox(new Settings({ SECRET_ENCRYPTION_KEYS: keys.join() }));
    const oldKey = system.credentials.api.SECRET_ENCRYPTION_KEYS;
    const newKey = randomUUID();

    expect(await tables.mentioning(secret.slice(6))).toEqual({});
    await expect(resealSecrets(system.owner, box(newKey))).rejects.toThrow('lacks');
    expect(await resealSecrets(system.owner, box(newKey, oldKey))).toBe(1);

    const { sealedSecret } = await act.as('api', destinationRoutines.findInbound, {
      ids: [randomUUID(), id],
    });
    expect(box(newKey).open(sealedSecret, id)).toBe(secret);
    expect(() => box(newKey).open(sealedSecret, randomUUID())).toThrow('altered');
  });

  describe('checks', () => {
    async function checking() {
      const parts = await installed();
      const { tables, act } = parts;
      const enable = (delivery, enabled = true) =>
        act.ask(checkRoutines.setBackground, { ...delivery, enabled });
      const passMinute = async () => {
        await tables.update('check_schedule', { next_at: LONG_AGO });
        await tables.update('delivery_check', { cooldown_until: LONG_AGO });
      };
      const schedule = async () => (await act.worker(checkRoutines.schedule))?.outcome;
      const claimCheck = async (delivery) => act.claim((await act.read(delivery)).checkJobId);
      const observe = ({ lease }, observation) =>
        act.worker(checkRoutines.record, { ...lease, observation });
      return { ...parts, enable, passMinute, schedule, claimCheck, observe };
    }

    test('in the background need an opt-in, and have a budget of three that a crash spends and no toggle resets', async () => {
      const { tables, calls, act, enable, passMinute, schedule, claimCheck } = await checking();
      const delivery = await act.unknown();
      expect(await schedule()).toBeUndefined();
      await enable(delivery);

      const jitters = [];
      for (const waitSeconds of [300, 900, undefined]) {
        expect(await schedule()).toBe('admitted');
        const { backgroundDueAt, cooldownUntil, checkJobId } = await act.read(delivery);
        await claimCheck(delivery);
        await calls.expire(checkJobId);
        expect((await act.claim(checkJobId)).outcome).toBe('given_up');
        expect(await act.ask(retryJob, { ...delivery, jobId: checkJobId })).toBe('needs_admission');

        await enable(delivery, false);
        expect(await enable(delivery)).toBe(waitSeconds ? 'set' : 'budget_spent');
        await passMinute();
        expect(await schedule()).toBeUndefined();
        if (waitSeconds) jitters.push((backgroundDueAt - cooldownUntil) / 1000 + 60 - waitSeconds);
        await tables.update('delivery_check', { background_due_at: LONG_AGO });
      }
      expect(jitters.filter((jitter) => jitter > -0.01 && jitter <= 30.01)).toHaveLength(2);
      expect(await schedule()).toBeUndefined();
      expect(await act.read(delivery)).toMatchObject({
        status: 'unknown',
        observation: 'unavailable',
        backgroundChecksLeft: 0,
      });
      expect(await act.ask(checkRoutines.request, delivery)).toBe('admitted');
    });

    test('admit one record a minute, and hold one lease at a time, across workspaces', async () => {
      const { system, tables, act, enable, schedule, claimCheck, observe } = await checking();
      const first = await act.unknown();
      const second = await act.unknown(await system.upload('x', await system.createWorkspace()));
      for (const delivery of [first, second]) await enable(delivery);

      const woken = await Promise.all([1, 2, 3].map(schedule));
      expect([...woken.filter(Boolean), await schedule()]).toEqual(['admitted', undefined]);
      const asked = await Promise.all(
        [first, second, second].map((one) => act.ask(checkRoutines.request, one)),
      );
      expect(asked.sort()).toEqual(['admitted', 'cooling_down', 'cooling_down']);

      const claims = await Promise.all([first, second].map(claimCheck));
      expect(claims.map(({ outcome }) => outcome).sort()).toEqual(['claimed', 'not_now']);
      const [running, waiting] = claims[0].outcome === 'claimed' ? claims : claims.toReversed();
      await observe(running, 'absent');
      await tables.update('job', { due_at: LONG_AGO });
      expect((await act.claim(waiting.lease.jobId)).outcome).toBe('claimed');
    });

    test('never settle a delivery, and end when it is found, decided or its destination changes', async () => {
      const { act, change, enable, passMinute, schedule, claimCheck, observe } = await checking();
      const after = async (observation, meanwhile) => {
        const delivery = await act.unknown();
        await enable(delivery);
        await act.ask(checkRoutines.request, delivery);
        const claim = await claimCheck(delivery);
        await meanwhile?.(delivery);
        const mayRead = (await act.worker(checkRoutines.open, claim.lease)) !== undefined;
        await observe(claim, observation);
        const { status, observation: stored, inBackground } = await act.read(delivery);
        await enable(delivery, false);
        return [mayRead, status, stored, inBackground];
      };
      const decide = (delivery) => act.ask(resolve, { ...delivery, decision: 'failed' });

      expect(await after('absent')).toEqual([true, 'unknown', 'absent', true]);
      expect(await after('absent', (one) => enable(one, false))).toEqual([
        true,
        'unknown',
        'absent',
        false,
      ]);
      expect(await after('found')).toEqual([true, 'unknown', 'found', false]);
      expect(await after('mismatch')).toEqual([true, 'unknown', 'mismatch', false]);
      expect(await after('found', change)).toEqual([
        false,
        'unknown',
        'destination_changed',
        false,
      ]);
      const changeAndAsk = async (delivery) => {
        await change(delivery, { check_url: 'http://127.0.0.1/other' });
        expect(await act.ask(checkRoutines.request, delivery)).toBe('cooling_down');
      };
      expect(await after('found', changeAndAsk)).toEqual([
        false,
        'unknown',
        'destination_changed',
        false,
      ]);
      expect(await after('found', decide)).toEqual([false, 'failed', null, false]);

      const moved = await act.unknown();
      await enable(moved);
      await change(moved, { url: 'http://127.0.0.1/elsewhere' });
      await passMinute();
      expect(await schedule()).toBe('destination_changed');
      expect(await enable(moved)).toBe('destination_changed');
      expect(await act.read(moved)).toMatchObject({ inBackground: false, backgroundChecksLeft: 3 });
      expect(await enable(await act.pending())).toBe('not_unknown');
    });
  });
});
