import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { installationRoot, readJsonFile } from '@mailroom/local-services';
import { readManifests } from '@mailroom/manifest';
import { timed } from '../timing';
import type { Contender } from './contender';
import { startNode } from './start-node';

type Processes = Record<string, { pid: number }>;

interface StackFile {
  apiUrl: string;
  workspaces: [{ memberKey: string }, { memberKey: string }];
  processes: Processes;
  services: Processes;
  owner: { databaseUrl: string };
}

/** Mailroom as a user starts it. The peers only scan, so against them it does too. */
export function mailroom(kinds: 'scan' | 'all'): Contender {
  return async (ground) => {
    const dataDirectory = join(ground.directory, 'data');
    const stackFile = join(dataDirectory, 'stack.json');
    const command = join(installationRoot(), 'tools/cli/bin/mailroom.cjs');
    const stack = await startNode(ground, {
      name: 'mailroom',
      args: [command, 'up', '--data-dir', dataDirectory, '--port', '0'],
      isReady: () => existsSync(stackFile),
    });

    if (kinds === 'scan') {
      const provision = [command, 'provision', '--data-dir', dataDirectory, '--disable'];
      const args = [...provision, ...(await otherKinds())];
      await promisify(execFile)(process.execPath, args, { signal: ground.signal });
    }
    // Started again, it leaves out the workers that have nothing to do.
    await stack.stop();
    await rm(stackFile, { force: true });
    const startMs = await timed(() => stack.restart());

    const { apiUrl, workspaces, processes, services, owner } = readJsonFile(stackFile) as StackFile;
    return {
      api: { url: apiUrl, key: workspaces[0].memberKey },
      pids: pidsOf(processes),
      serverPids: pidsOf(services),
      local: { ownerUrl: owner.databaseUrl, otherKey: workspaces[1].memberKey, startMs },
    };
  };
}

async function otherKinds(): Promise<string[]> {
  const manifests = await readManifests(join(installationRoot(), 'dist/apps'));
  return manifests
    .flatMap(({ kinds }) => kinds.map(({ kind }) => kind))
    .filter((kind) => kind !== 'scan');
}

function pidsOf(processes: Processes): Record<string, number> {
  return Object.fromEntries(Object.entries(processes).map(([name, { pid }]) => [name, pid]));
}
