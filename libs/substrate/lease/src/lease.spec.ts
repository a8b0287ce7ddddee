import { randomUUID } from 'node:crypto';
import { FaultProxy, LONG_AGO, until, useSystems } from '@mailroom/testing';
import { Lease, LeaseLost, renewLease } from './lease';

const systems = useSystems();

/** A running job, and its lease on a connection that passes through a proxy. */
async function leased(seconds) {
  const system = await systems.install();
  const { workspaceId, jobId } = await system.upload();
  const proxy = await FaultProxy.to(system.server.port);
  system.onClose(() => proxy.close());
  const database = await system.connect(
    proxy.reroute(system.credentials['scan-worker'].DATABASE_URL),
  );
  const token = randomUUID();
  const plant = (changes) => system.tables.update('job', changes, { id: jobId });
  await plant({ status: 'running', lease_token: token, lease_until: '2100-01-01T00:00:00Z' });

  const lease = new Lease(database, { workspaceId, jobId, token }, seconds, performance.now());
  system.onClose(() => (lease.release(), proxy.release()));
  const end = async () => Number((await system.tables.row('job', { id: jobId })).lease_until);
  return { lease, proxy, plant, end };
}

it('is renewed past its own length, through a renewal that fails', async () => {
  const { lease, proxy, end } = await leased(3);
  let failures = 0;
  proxy.intercept((chunk) => (chunk.includes('renew_lease') && ++failures === 1 ? 'cut' : 'pass'));

  const ends = new Set();
  await until(async () => ends.add(await end()).size > 4);

  expect(lease.signal.aborted).toBe(false);
});

it.each([
  ['has run out', { lease_until: LONG_AGO }],
  ['has passed to another attempt', { lease_token: randomUUID() }],
])('aborts when SQL says that it %s, and makes no more calls', async (_, change) => {
  const { lease, plant } = await leased(3);

  await plant(change);

  expect(await until(() => lease.signal.reason)).toBeInstanceOf(LeaseLost);
  await expect(lease.call(renewLease, { leaseSeconds: 60 })).rejects.toThrow(LeaseLost);
});

it.each(['cut', 'hold'])('aborts by itself when SQL cannot be asked (%s)', async (fault) => {
  const { lease, proxy } = await leased(1);

  proxy.intercept(() => fault);

  expect(await until(() => lease.signal.reason)).toBeInstanceOf(LeaseLost);
});

it('carries a call through a short outage', async () => {
  const { lease, proxy } = await leased(60);
  let tries = 0;
  proxy.intercept((chunk) => (chunk.includes('renew_lease') && ++tries < 3 ? 'cut' : 'pass'));

  expect(await lease.call(renewLease, { leaseSeconds: 60 })).toEqual({ held: true });
  expect(tries).toBe(3);
});
