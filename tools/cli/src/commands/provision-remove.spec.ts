import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { Readable } from 'node:stream';
import { Database } from '@mailroom/database';
import { deletionRoutines, readOutput } from '@mailroom/documents';
import { claimRoutine, readKindHealth, retryJob } from '@mailroom/job-truth';
import { removalRoutines } from '@mailroom/provisioning';
import { Settings } from '@mailroom/runtime';
import { Storage, StorageAccount, blobName } from '@mailroom/storage';
import { LONG_AGO, giveVerdict, useSystems } from '@mailroom/testing';
import { outputRoutines } from '@mailroom/worker';
import { Sandbox } from '../fixtures/mailroom';
import { EnvFiles } from '../operator/env-files';

const sandbox = Sandbox.withCoreApps();
const systems = useSystems();
afterAll(() => sandbox.remove());

// No built app has these manifests, as after their folders were deleted.
const STAMP = {
  app: 'stamp-worker',
  roles: ['mailroom_content_worker'],
  containers: { uploads: ['read'], stamp: ['write'] },
  kinds: [{ kind: 'stamp', subscribesTo: ['document_version.clean'], output: 'file' }],
};
const SEAL = {
  app: 'seal-worker',
  roles: ['mailroom_output_worker'],
  containers: { stamp: ['read'] },
  kinds: [{ kind: 'seal', subscribesTo: ['output.stamp'] }],
};

test('a worker that has vanished is named, removed whole, and can come back', async () => {
  const system = await systems.install({ workers: [STAMP, SEAL] });
  const { tables, owner } = system;
  const { connectionString } = system.azurite;
  const env = { DATABASE_URL: system.ownerUrl, STORAGE_CONNECTION_STRING: connectionString };
  const files = new EnvFiles(sandbox.path('env'));
  const provision = (...args) => sandbox.run(['provision', '--out', 'env', ...args], env);
  const leftovers = async () => {
    const { stdout } = await sandbox.run(['doctor', '--json', '--env-dir', 'env'], env);
    return JSON.parse(stdout).checks.filter(({ name }) => name.startsWith('leftover'));
  };
  const cleanUpload = async (workspaceId) => {
    const uploaded = await system.upload('text', workspaceId);
    await giveVerdict(system, uploaded);
    return uploaded;
  };
  const purgeReachesIt = () =>
    Object.values(files.read('purge-worker')).join().includes('/mailroom-stamp?');
  const { workspaceId, documentId } = await cleanUpload(undefined);
  await cleanUpload(await system.createWorkspace());
  const lease = async (kind) => {
    const jobId = (await tables.row('job', { kind, document_id: documentId })).id;
    const worker = await system.as(`${kind}-worker`);
    const request = {
      ...(await system.wakeUp(jobId)),
      kind,
      jobId,
      leaseSeconds: 600,
      alone: true,
      hasRoom: true,
    };
    return {
      worker,
      key: { workspaceId, jobId, token: (await worker.callOne(claimRoutine, request)).leaseToken },
    };
  };
  const stamping = await lease('stamp');
  const { blobId } = await stamping.worker.callOne(outputRoutines.reserveBlob, stamping.key);
  const stamps = (credentials) =>
    new Storage(new Settings(credentials)).container('mailroom-stamp');
  await stamps(system.credentials['stamp-worker']).write(
    blobName(workspaceId, blobId),
    Readable.from([Buffer.from('x')]),
  );

  expect((await provision()).stderr).toContain('mailroom provision --remove stamp');
  expect(purgeReachesIt()).toBe(true);
  files.write('stamp-worker', system.credentials['stamp-worker']);
  for (const [kind, why] of [
    ['stamp', 'The output of stamp starts seal'],
    ['scan', 'cannot be removed'],
    ['stmp', 'was ever provisioned'],
  ]) {
    expect(await provision('--remove', kind)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(why),
    });
  }

  // A removal that was interrupted after its first step.
  await owner.call(removalRoutines.remove, { kind: 'stamp' });
  expect(await leftovers()).toMatchObject([
    { name: 'leftover seal', status: 'failed', detail: expect.stringContaining('No manifest') },
    {
      status: 'failed',
      detail: expect.stringMatching(/open jobs, the login .*stamp-worker.env, the queue/),
    },
  ]);
  const { stdout } = await provision('--remove', 'stamp', 'seal', '--json');

  expect(JSON.parse(stdout).removed).toMatchObject([
    { kind: 'seal', endedJobs: 0, keptContainer: null },
    { kind: 'stamp', endedJobs: 2, keptContainer: 'mailroom-stamp' },
  ]);
  await cleanUpload(workspaceId);
  const jobs = await tables.rows('job', { kind: 'stamp' });
  expect(jobs).toMatchObject([{ status: 'cancelled' }, { status: 'cancelled' }]);
  const { id: jobId, version_id: versionId } = jobs.find((job) => job.document_id === documentId);
  expect(await owner.call(readOutput, { workspaceId, versionId, kind: 'stamp' })).toEqual([]);
  expect(await owner.callOne(retryJob, { workspaceId, jobId, correlationId: jobId })).toMatchObject(
    { outcome: 'kind_removed' },
  );
  expect((await readKindHealth(owner)).get('stamp').workers).toEqual([]);
  await expect(Database.connect(system.credentials['stamp-worker'].DATABASE_URL)).rejects.toThrow();
  expect(existsSync(files.path('stamp-worker'))).toBe(false);
  expect(purgeReachesIt()).toBe(true);
  expect(await leftovers()).toMatchObject([
    { status: 'ok', detail: expect.stringContaining('until its files are purged') },
  ]);

  await owner.call(deletionRoutines.deleteDocument, {
    workspaceId,
    documentId,
    correlationId: randomUUID(),
  });
  await tables.update('job', { due_at: LONG_AGO }, { kind: 'purge' });
  const { worker, key } = await lease('purge');
  expect(await worker.call(deletionRoutines.beginPurge, key)).toContainEqual({
    container: 'mailroom-stamp',
    blobId,
  });
  await stamps(files.read('purge-worker')).delete(blobName(workspaceId, blobId));
  await worker.call(deletionRoutines.finishPurge, key);
  const container = { type: 'container', name: 'mailroom-stamp' } as const;
  const account = new StorageAccount(connectionString);
  await provision('--remove', 'stamp');
  expect([purgeReachesIt(), await account.exists(container)]).toEqual([false, true]);
  await provision('--remove', 'stamp');
  expect(await account.exists(container)).toBe(false);

  await system.provision();
  await cleanUpload(workspaceId);
  expect(await tables.rows('job', { kind: 'stamp', status: 'queued' })).toHaveLength(1);
});
