import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { startClamd, type LocalService } from '@mailroom/local-services';
import { Client } from '../client';
import type { ContenderName } from '../plan';
import type { Arena, Contender, Ground, Running } from './contender';
import { mailroom } from './mailroom';
import { peer } from './peer';

const START: Record<ContenderName, Contender> = {
  mailroom: mailroom('scan'),
  'graphile-worker': peer('graphile-worker'),
  'pg-boss': peer('pg-boss'),
  ceiling: peer(),
  'full-pipeline': mailroom('all'),
};

export type Plot = Omit<Ground, 'clamdUrl'>;

export interface Stack extends Running {
  client: Client;
}

/**
 * Runs one contender alone, on a new PostgreSQL, Azurite and clamd. Azurite slows as it fills, and
 * a waiting contender still polls, so nothing is kept from one turn to the next.
 */
export function withContender<Result>(
  name: ContenderName,
  arena: Arena,
  use: (stack: Stack) => Promise<Result>,
): Promise<Result> {
  return withPlot(name, arena, async (plot) => {
    const { directory, signal, own } = plot;
    const clamd = await own(startClamd({ directory: join(directory, 'clamd'), signal }));
    const running = await START[name]({ ...plot, clamdUrl: clamd.url });
    const serverPids = { ...running.serverPids, clamd: clamd.pid };
    const client = new Client(running.api, signal);
    try {
      return await use({ ...running, serverPids, client });
    } finally {
      client.close();
    }
  });
}

/** Lends an empty directory, and stops whatever was started there. */
export async function withPlot<Result>(
  name: string,
  arena: Arena,
  use: (plot: Plot) => Promise<Result>,
): Promise<Result> {
  const directory = await mkdtemp(join(arena.directory, `${name}-`));
  const services: Pick<LocalService, 'stop'>[] = [];
  const own: Ground['own'] = async (starting) => {
    services.unshift(await starting);
    return starting;
  };

  let result: Result;
  try {
    result = await use({ ...arena, runDirectory: arena.directory, directory, own });
  } finally {
    for (const service of services) await service.stop();
  }
  // After a failure the directory stays, for its logs.
  await rm(directory, { recursive: true });
  return result;
}

export function localStackOf({ local }: Stack): NonNullable<Running['local']> {
  if (local === undefined) throw new Error('Only Mailroom has a local stack.');
  return local;
}
