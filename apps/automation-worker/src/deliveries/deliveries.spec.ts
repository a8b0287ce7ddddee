import { randomUUID } from 'node:crypto';
import { SecretBox, checkRoutines, findDelivery, newSecret } from '@mailroom/deliveries';
import { Dispatcher } from '@mailroom/outbox';
import {
  DELIVERY_WORKER,
  Receiver,
  plantDelivery,
  plantWebhook,
  until,
  useSystems,
} from '@mailroom/testing';
import { Settings, backoffMs } from '@mailroom/runtime';
import { readBackoff, startWorker } from '@mailroom/worker';
import { Webhook } from 'standardwebhooks';
import manifest from '../../manifest.json';
import { DeliveriesModule } from './deliveries.module';

const systems = useSystems();
const WORKER = { ...manifest, kinds: manifest.kinds.filter(({ kind }) => kind !== 'automation') };

const answer = (status, headers?) => (response) => response.writeHead(status, headers).end();
const reset = (response) => response.socket.resetAndDestroy();
const silence = () => undefined;

async function running(settings = {}) {
  const system = await systems.install({ workers: [WORKER], maxAttempts: 2 });
  const upload = await system.upload();
  const api = await system.as('api');
  const stopping = new AbortController();
  const dispatching = new Dispatcher(await system.context('dispatcher')).run(stopping.signal);
  system.onClose(() => (stopping.abort(), dispatching));
  const context = await system.context(WORKER.app, {
    JOB_BACKOFF_SECONDS: '1',
    DESTINATION_ALLOWED_HOSTS: '127.0.0.1',
    ...settings,
  });
  system.onClose(await startWorker(context, DeliveriesModule));

  /** Delivers to a receiver that gives these replies in turn, and then 200. */
  async function deliver(
    replies,
    { idempotent = false, host = '127.0.0.1', scheme = 'http' } = {},
  ) {
    const receiver = await Receiver.start((response) => (replies.shift() ?? answer(200))(response));
    system.onClose(() => receiver.close());
    const url = `${receiver.url.replace('http://127.0.0.1', `${scheme}://${host}`)}/token-in-path`;
    const { destinationId, secret } = await plantWebhook(system, upload.workspaceId, {
      url,
      idempotent,
    });
    const planted = await plantDelivery(system, upload, destinationId);
    const read = () => findDelivery(api, upload.workspaceId, planted.deliveryId);
    await until(async () => (await read()).status !== 'pending');
    const { status, reason, attempts } = await read();
    const { requests } = receiver;
    return {
      ...planted,
      secret,
      requests,
      read,
      ending: [status, reason, attempts, requests.length],
    };
  }
  return { system, api, deliver, log: context.log };
}

test("the tests' stand-in declares the kinds as the app does", () => {
  expect(WORKER.kinds).toMatchObject(DELIVERY_WORKER.kinds);
});

describe('the schedule', () => {
  const kind = manifest.kinds.find(({ kind }) => kind === 'delivery');
  const waits = (random, settings = {}) =>
    Array.from({ length: kind.schedule.attempts - 1 }, (_, index) =>
      backoffMs(index + 1, readBackoff(new Settings(settings), kind), () => random),
    );
  const sum = (list) => list.reduce((total, ms) => total + ms, 0);

  test('lasts about three days', () => {
    const hours = [1, 0.5, 0].map((random) => Math.round(sum(waits(random)) / 3_600_000));
    expect(hours).toEqual([62, 72, 82]);
  });

  test('tries again within five minutes of an outage of two, whatever the jitter', () => {
    const shortest = waits(1);
    const begunInOutage = waits(0).filter((_, index) => sum(shortest.slice(0, index)) <= 120_000);
    expect(Math.max(...begunInOutage)).toBeLessThan(300_000);
  });

  test('starts from its own setting, or else from that of all jobs', () => {
    expect(waits(0, { JOB_BACKOFF_SECONDS: '1' })[0]).toBe(1000);
    expect(waits(0, { JOB_BACKOFF_SECONDS: '1', DELIVERY_BACKOFF_SECONDS: '7' })[0]).toBe(7000);
  });
});

test('a receiver that has either secret verifies a request, while one is being replaced', async () => {
  const { system, deliver } = await running();
  const replacement = newSecret();
  const rotateAndFail = async (response) => {
    const { id, sealed_secret: old } = await system.tables.row('destination', {});
    await system.tables.update('destination', {
      sealed_secret: new SecretBox(system.settings('api')).seal(replacement, id),
      old_sealed_secret: old,
      old_secret_until: '2999-01-01T00:00:00.000Z',
    });
    answer(429)(response);
  };

  const { requests, secret, body } = await deliver([rotateAndFail]);

  for (const known of [secret, replacement]) {
    expect(new Webhook(known).verify(requests[1].body, requests[1].headers)).toEqual(
      JSON.parse(body),
    );
  }
});

test('only an idempotent destination gets again what may have arrived, and only a refusal is retried', async () => {
  const { deliver, log } = await running({ DESTINATION_TIMEOUT_SECONDS: '3' });
  const idempotent = { idempotent: true };
  const stallAfterHead = (response) => response.writeHead(200).write('more');

  // [status, reason, attempts, requests]
  const cases = [
    [deliver([reset], idempotent), ['delivered', null, 2, 2]],
    [deliver([reset, reset], idempotent), ['unknown', 'no_answer', 2, 2]],
    [deliver([answer(500), answer(500)], idempotent), ['failed', 'destination_error', 2, 2]],
    [deliver([reset]), ['unknown', 'outcome_unknown', 1, 1]],
    [deliver([silence]), ['unknown', 'outcome_unknown', 1, 1]],
    [deliver([answer(500)]), ['unknown', 'outcome_unknown', 1, 1]],
    [deliver([stallAfterHead]), ['delivered', null, 1, 1]],
    [deliver([answer(429, { 'retry-after': '3' })]), ['delivered', null, 2, 2]],
    [deliver([answer(400)]), ['failed', 'destination_rejected', 1, 1]],
    [
      deliver([answer(307, { location: '/elsewhere' })]),
      ['failed', 'destination_redirected', 1, 1],
    ],
    // The handshake fails, so nothing can have arrived.
    [deliver([], { scheme: 'https' }), ['failed', 'destination_unreachable', 2, 0]],
    [deliver([], { host: 'localhost' }), ['delivered', null, 1, 1]],
  ];
  const results = await Promise.all(cases.map(([delivering]) => delivering));

  expect(results.map(({ ending }) => ending)).toEqual(cases.map(([, ending]) => ending));
  for (const { requests, secret, body, deliveryId } of results) {
    for (const { headers, body: sent } of requests) {
      expect(new Webhook(secret).verify(sent, headers)).toEqual(JSON.parse(body));
      expect(headers['webhook-id']).toBe(deliveryId);
    }
  }
  const [first, second] = results[7].requests.map(({ headers }) => headers['webhook-timestamp']);
  expect(second - first).toBeGreaterThanOrEqual(3);
  expect(JSON.stringify(log.lines)).not.toMatch(/token-in-path|whsec_|Résumé/);
});

test('a private address gets no connection unless it is allowed, by name or by number', async () => {
  const { deliver } = await running({ DESTINATION_ALLOWED_HOSTS: '' });

  const results = await Promise.all(
    ['127.0.0.1', 'localhost'].map((host) => deliver([], { host })),
  );

  for (const { ending } of results) expect(ending).toEqual(['failed', 'address_refused', 1, 0]);
});

test('a check is one signed, bounded read, and finding a delivery does not settle it', async () => {
  const { api, deliver } = await running();
  const endless = (response) => response.writeHead(200).write(Buffer.alloc(100_000));
  const delivery = await deliver([reset, endless]);

  await api.call(checkRoutines.request, { ...delivery, correlationId: randomUUID() });

  await until(async () => (await delivery.read()).observation !== null);
  expect(await delivery.read()).toMatchObject({ status: 'unknown', observation: 'found' });
  const [, check, ...more] = delivery.requests;
  expect([check.method, check.path, more]).toEqual([
    'GET',
    `/token-in-path?from=test&deliveryId=${delivery.deliveryId}`,
    [],
  ]);
  expect(() => new Webhook(delivery.secret).verify('', check.headers)).not.toThrow();
});
