import { randomUUID } from 'node:crypto';
import { SecretBox, destinationRoutines } from '@mailroom/deliveries';
import { Settings } from '@mailroom/runtime';
import { useSystems } from '@mailroom/testing';
import { Sandbox } from '../fixtures/mailroom';
import { EnvFiles } from '../operator/env-files';

const sandbox = new Sandbox();
const systems = useSystems();
afterAll(() => sandbox.remove());

test('provision gives apps no new encryption key over stored secrets, unless it is told to', async () => {
  const system = await systems.install();
  const env = {
    DATABASE_URL: system.ownerUrl,
    STORAGE_CONNECTION_STRING: system.azurite.connectionString,
  };
  const provision = (...args) => sandbox.run(['provision', '--out', ...args], env);
  const credentials = (folder) => new EnvFiles(sandbox.path(folder)).read('api');
  await provision('kept');
  const id = randomUUID();
  await system.owner.call(destinationRoutines.create, {
    id,
    workspaceId: await system.createWorkspace(),
    type: 'webhook',
    name: 'Books',
    url: 'https://books.example/',
    checkUrl: null,
    idempotent: true,
    approved: true,
    sealedSecret: new SecretBox(new Settings(credentials('kept'))).seal('secret', id),
  });

  expect(await provision('typo')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('this folder has no SECRET_ENCRYPTION_KEYS'),
  });
  expect(credentials('typo')).toEqual({});
  expect((await provision('kept')).code).toBe(0);
  expect((await provision('afresh', '--rotate-keys')).code).toBe(0);
});
