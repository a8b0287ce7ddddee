import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { readManifests } from '@mailroom/capability';
import { installationRoot, readJsonFile } from '@mailroom/local-services';
import type { Contender } from './contender';
import { startNode } from './start-node';

interface StackFile {
  apiUrl: string;
  workspaces: [{ memberKey: string }];
  processes: Record<string, { pid: number }>;
}

/** Mailroom as a user starts it, with only scanning on, since the peers do nothing else. */
export const mailroom: Contender = async (ground) => {
  const dataDirectory = join(ground.directory, 'data');
  const stackFile = join(dataDirectory, 'stack.json');
  const command = join(installationRoot(), 'tools/cli/bin/mailroom.cjs');
  const stack = await startNode(ground, {
    name: 'mailroom',
    args: [command, 'up', '--data-dir', dataDirectory, '--port', '0'],
    isReady: () => existsSync(stackFile),
  });

  const manifests = await readManifests(join(installationRoot(), 'dist/apps'));
  const others = manifests
    .flatMap(({ kinds }) => kinds.map(({ kind }) => kind))
    .filter((kind) => kind !== 'scan');
  const provision = [command, 'provision', '--data-dir', dataDirectory, '--disable', ...others];
  await promisify(execFile)(process.execPath, provision, { signal: ground.signal });
  // Started again, it leaves out the workers that have nothing to do.
  await stack.stop();
  await rm(stackFile, { force: true });
  await stack.restart();

  const { apiUrl, workspaces, processes } = readJsonFile(stackFile) as StackFile;
  return {
    api: { url: apiUrl, key: workspaces[0].memberKey },
    pids: Object.fromEntries(Object.entries(processes).map(([app, { pid }]) => [app, pid])),
  };
};
