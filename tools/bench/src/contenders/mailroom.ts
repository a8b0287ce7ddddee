import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { installationRoot, readJsonFile } from '@mailroom/local-services';
import type { Contender } from './contender';
import { startNode } from './start-node';

interface StackFile {
  apiUrl: string;
  workspaces: [{ memberKey: string }];
  processes: Record<string, { pid: number }>;
}

/** Mailroom as a user starts it. */
export const mailroom: Contender = async (ground) => {
  const dataDirectory = join(ground.directory, 'data');
  const stackFile = join(dataDirectory, 'stack.json');
  const command = join(installationRoot(), 'tools/cli/bin/mailroom.cjs');
  await startNode(ground, {
    name: 'mailroom',
    args: [command, 'up', '--data-dir', dataDirectory, '--port', '0'],
    isReady: () => existsSync(stackFile),
  });

  const { apiUrl, workspaces, processes } = readJsonFile(stackFile) as StackFile;
  return {
    api: { url: apiUrl, key: workspaces[0].memberKey },
    pids: Object.fromEntries(Object.entries(processes).map(([app, { pid }]) => [app, pid])),
  };
};
