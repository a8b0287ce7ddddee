import { isUuid, type Database } from '@mailroom/database';
import { readKindHealth } from '@mailroom/job-truth';
import { ConfigurationError } from '@mailroom/runtime';
import { findWorkspaceId } from '@mailroom/workspaces';
import { InvalidArgumentError } from 'commander';

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export function parseId(text: string): string {
  if (isUuid(text.trim())) return text.trim().toLowerCase();
  throw new InvalidArgumentError('An id is a UUID.');
}

export function parseCount(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number from 1.');
}

/** An age such as `90m`, a date (in UTC), or a time with its zone. */
export function parseSince(text: string): Date {
  const [, amount, unit = ''] = /^(\d{1,5})([smhd])$/.exec(text) ?? [];
  if (amount !== undefined) return new Date(Date.now() - Number(amount) * (UNIT_MS[unit] ?? 0));
  const time = new Date(text);
  const iso = /^[1-9]\d{3}-\d\d-\d\d(T[\d:.]+(Z|[+-]\d\d:\d\d))?$/.test(text);
  // Date would read 30 February as a day in March.
  const day = text.slice(0, 10);
  if (iso && !Number.isNaN(time.getTime()) && new Date(day).toISOString().startsWith(day))
    return time;
  throw new InvalidArgumentError(
    'Give an age such as 2h or 7d, or a time such as 2026-03-01T09:00Z.',
  );
}

/** All kinds, or the one that is named. A mistyped kind must not look like one with no jobs. */
export async function knownKinds(database: Database, only?: string): Promise<string[]> {
  const kinds = [...(await readKindHealth(database)).keys()];
  if (only === undefined) return kinds;
  if (kinds.includes(only)) return [only];
  throw new ConfigurationError(`There is no such job kind. There are: ${kinds.join(', ')}.`);
}

/** The id that --workspace gives, or null for every workspace. */
export async function knownWorkspace(database: Database, given?: string): Promise<string | null> {
  if (given === undefined) return null;
  const id = await findWorkspaceId(database, given);
  if (id !== undefined) return id;
  throw new ConfigurationError('No workspace has that id. See `mailroom workspace list`.');
}
