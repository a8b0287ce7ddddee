import {
  containerName,
  poisonQueueName,
  queueName,
  resourceOfSetting,
  type QueueRight,
  type StorageScope,
} from '@mailroom/storage';
import type { Manifest } from './manifest';

/** Settings that carry the storage account's key. No app may be given one. */
export const ACCOUNT_KEY_SETTINGS = [
  'STORAGE_CONNECTION_STRING',
  'AZURE_STORAGE_CONNECTION_STRING',
  'AZURE_STORAGE_KEY',
];

/** Whether a setting is one process's own credential, and so must not be passed on to another. */
export function isCredentialSetting(setting: string): boolean {
  const name = setting.replace(/_FILE$/, '');
  return (
    ['DATABASE_URL', 'SECRETS_DIR', 'STORAGE_IDENTITY'].includes(name) ||
    ACCOUNT_KEY_SETTINGS.includes(name) ||
    resourceOfSetting(name) !== undefined
  );
}

/** The role that `job_kind` maps a worker's kinds to. It holds no grant of its own. */
export function workerRole({ app }: Manifest): string {
  return `mailroom_runs_${app.replaceAll('-', '_')}`;
}

export function rolesOf(manifest: Manifest): string[] {
  const asWorker = manifest.kinds.length > 0 ? ['mailroom_worker', workerRole(manifest)] : [];
  return [...new Set(['mailroom_process', ...asWorker, ...manifest.roles])];
}

export function storageScopesOf(manifest: Manifest, allKinds: string[]): StorageScope[] {
  const queues = (kind: string, own: QueueRight[], poison: QueueRight[]): StorageScope[] => [
    { type: 'queue', name: queueName(kind), rights: own },
    { type: 'queue', name: poisonQueueName(queueName(kind)), rights: poison },
  ];
  const { containers, kinds, everyQueue } = manifest;
  return [
    ...Object.entries(containers).map(([name, rights]): StorageScope => ({
      type: 'container',
      name: containerName(name),
      rights,
    })),
    ...kinds.flatMap(({ kind }) => queues(kind, ['process', 'renew'], ['add'])),
    ...(everyQueue.length > 0 ? allKinds : []).flatMap((kind) =>
      queues(kind, everyQueue, everyQueue),
    ),
  ];
}
