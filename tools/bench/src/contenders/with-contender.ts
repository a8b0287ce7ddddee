import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { startClamd, type LocalService } from '@mailroom/local-services';
import { Client } from '../client';
import type { ContenderName } from '../plan';
import type { Contender, Ground, Running } from './contender';
import { mailroom } from './mailroom';
import { peer } from './peer';

const START: Record<ContenderName, Contender> = {
  mailroom,
  'graphile-worker': peer('graphile-worker'),
  'pg-boss': peer('pg-boss'),
};

export interface Stack {
  client: Client;
  pids: Running['pids'];
}

/**
 * Runs one contender alone, on a new PostgreSQL, Azurite and clamd. Azurite slows as it fills, and
 * a waiting contender still polls, so nothing is kept from one turn to the next.
 */
export async function withContender<Result>(
  name: ContenderName,
  arena: Pick<Ground, 'directory' | 'scanConcurrency' | 'signal'>,
  use: (stack: Stack) => Promise<Result>,
): Promise<Result> {
  const { signal } = arena;
  const directory = await mkdtemp(join(arena.directory, `${name}-`));
  const services: LocalService[] = [];
  const own: Ground['own'] = async (starting) => {
    services.unshift(await starting);
    return starting;
  };

  let client: Client | undefined;
  let result: Result;
  try {
    const clamd = await own(startClamd({ directory: join(directory, 'clamd'), signal }));
    const { api, pids } = await START[name]({ ...arena, directory, clamdUrl: clamd.url, own });
    client = new Client(api, signal);
    result = await use({ client, pids });
  } finally {
    client?.close();
    for (const service of services) await service.stop();
  }
  // After a failure the directory stays, for its logs.
  await rm(directory, { recursive: true });
  return result;
}
