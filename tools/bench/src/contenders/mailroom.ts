import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { installationRoot, readJsonFile, type LocalService } from '@mailroom/local-services';
import { readManifests, type Manifest } from '@mailroom/manifest';
import type { Contender, Ground } from './contender';
import { startNode } from './start-node';

type Processes = Record<string, { pid: number }>;

interface StackFile {
  apiUrl: string;
  workspaces: [{ memberKey: string }, { memberKey: string }];
  processes: Processes;
  services: Processes;
  owner: { databaseUrl: string };
}

type Kinds = 'scan' | 'all';

const run = promisify(execFile);
const command = (): string => join(installationRoot(), 'tools/cli/bin/mailroom.cjs');
const stackFileIn = (dataDirectory: string): string => join(dataDirectory, 'stack.json');

/** Mailroom as a user starts it. The peers only scan, so against them it does too. */
export function mailroom(kinds: Kinds): Contender {
  return async (ground) => {
    const manifests = await readManifests(join(installationRoot(), 'dist/apps'));
    const template = join(ground.runDirectory, `data-for-${kinds}`);
    if (!existsSync(template)) await makeTemplate(ground, template, kinds, manifests);
    const dataDirectory = join(ground.directory, 'data');
    // Node's own copy would not keep PostgreSQL's files with their owner.
    await run('cp', ['-Rp', template, dataDirectory]);
    // Or the disk would write the copy during the measurement.
    await run('sync');

    const start = performance.now();
    await up(ground, dataDirectory);
    const startMs = performance.now() - start;

    const stack = readJsonFile(stackFileIn(dataDirectory)) as StackFile;
    const { apiUrl, workspaces, processes, services, owner } = stack;
    const missing = manifests.find(({ app }) => !(app in processes));
    if (kinds === 'all' && missing) throw new Error(`The full pipeline lacks ${missing.app}.`);
    return {
      api: { url: apiUrl, key: workspaces[0].memberKey },
      pids: pidsOf(processes),
      serverPids: pidsOf(services),
      local: { ownerUrl: owner.databaseUrl, otherKey: workspaces[1].memberKey, startMs },
    };
  };
}

/** A data directory after its first start. From then on, `up` leaves out the disabled workers. */
async function makeTemplate(
  ground: Ground,
  dataDirectory: string,
  kinds: Kinds,
  manifests: Manifest[],
): Promise<void> {
  const stack = await up(ground, dataDirectory);
  const others = manifests
    .flatMap((manifest) => manifest.kinds.map(({ kind }) => kind))
    .filter((kind) => kind !== 'scan');
  const option = kinds === 'scan' ? '--disable' : '--enable';
  const args = [command(), 'provision', '--data-dir', dataDirectory, option, ...others];
  await run(process.execPath, args, { signal: ground.signal });
  await stack.stop();
  await rm(stackFileIn(dataDirectory), { force: true });
}

function up(ground: Ground, dataDirectory: string): Promise<LocalService> {
  return startNode(ground, {
    name: 'mailroom',
    args: [command(), 'up', '--data-dir', dataDirectory, '--port', '0'],
    isReady: () => existsSync(stackFileIn(dataDirectory)),
  });
}

function pidsOf(processes: Processes): Record<string, number> {
  return Object.fromEntries(Object.entries(processes).map(([name, { pid }]) => [name, pid]));
}
