import { ConfigurationError } from '@mailroom/runtime';
import {
  findWorkspaceId,
  limitFlaw,
  limitRoutines,
  noSuchWorkspace,
  readLimits,
  type Limits,
  type LimitsInUse,
} from '@mailroom/workspaces';
import type { Command } from 'commander';
import { report } from '../terminal';
import { withOwnerDatabase, type OperatorOptions } from './owner';

type Options = OperatorOptions & Partial<Record<keyof Limits, string>>;

const FLAGS: [name: keyof Limits, flag: string, meaning: string][] = [
  ['runningJobs', '--running-jobs', 'jobs of each kind that may run at once'],
  ['uploadsPerMinute', '--uploads-per-minute', 'uploads in a minute'],
  ['storedBytes', '--stored-bytes', 'bytes of uploads that it may keep'],
  ['backlog', '--backlog', 'uploads that may wait for a scan'],
];

export function withLimitOptions(command: Command): Command {
  for (const [, flag, meaning] of FLAGS) command.option(`${flag} <n>`, meaning);
  return command;
}

export async function editLimits(id: string, options: Options): Promise<void> {
  const changes = changesIn(options);
  const limits = await withOwnerDatabase(options, async (database) => {
    const workspaceId = await findWorkspaceId(database, id);
    if (workspaceId === undefined) return undefined;
    await database.call(limitRoutines.set, { workspaceId, changes });
    return readLimits(database, workspaceId);
  });
  if (limits === undefined) throw noSuchWorkspace(id);
  report(options, limits, describe(limits));
}

function changesIn(options: Options): Partial<Limits> {
  const changes: Partial<Limits> = {};
  for (const [name, flag] of FLAGS) {
    const given = options[name];
    if (given === undefined) continue;
    const limit = given === 'default' ? null : Number(given);
    const flaw = limit === null ? undefined : limitFlaw(name, limit);
    if (flaw) throw new ConfigurationError(`${flag} ${flaw}, or "default".`);
    changes[name] = limit;
  }
  return changes;
}

function describe(limits: LimitsInUse): string[] {
  return [
    `Running jobs of each kind: ${limits.runningJobs ?? 'no cap'}`,
    `Uploads a minute: ${limits.uploadsPerMinute ?? 'default'}`,
    `Stored bytes: ${limits.storedBytes ?? 'default'} (${limits.usedBytes} in use)`,
    `Backlog: ${limits.backlog ?? 'default'} (${limits.usedBacklog} waiting)`,
  ];
}
