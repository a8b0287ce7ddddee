import { execFileSync } from 'node:child_process';
import { readdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { isProgram, pathFolders } from './find-program';

export interface PostgresPrograms {
  /** Holds `postgres` and `initdb`. */
  folder: string;
  major: number;
}

export const OLDEST_POSTGRES = 14;

/** Finds a PostgreSQL server: on PATH, or where its usual packages put it, newest first. */
export function findPostgres(major?: number): PostgresPrograms | undefined {
  for (const candidate of [...pathFolders(), ...packageFolders()]) {
    const programs = inspect(candidate);
    if (!programs || programs.major < OLDEST_POSTGRES) continue;
    if (major === undefined || programs.major === major) return programs;
  }
  return undefined;
}

/** Where conda-forge's build goes. Root's home will not do: the server's user must reach it. */
export function condaPrefix(): string {
  return join(process.getuid?.() === 0 ? '/opt' : join(homedir(), '.cache'), 'mailroom/postgresql');
}

function packageFolders(): string[] {
  return [
    ...versions('/usr/lib/postgresql', /^\d+$/),
    ...versions('/usr', /^pgsql-\d+$/),
    ...versions('/opt/homebrew/opt', /^postgresql(@\d+)?$/),
    ...versions('/usr/local/opt', /^postgresql(@\d+)?$/),
    ...versions('/home/linuxbrew/.linuxbrew/opt', /^postgresql(@\d+)?$/),
    join(condaPrefix(), 'bin'),
  ];
}

function versions(parent: string, pattern: RegExp): string[] {
  try {
    return readdirSync(parent)
      .filter((name) => pattern.test(name))
      .sort((left, right) => right.localeCompare(left, 'en', { numeric: true }))
      .map((name) => join(parent, name, 'bin'));
  } catch {
    return [];
  }
}

function inspect(candidate: string): PostgresPrograms | undefined {
  if (!isProgram(join(candidate, 'postgres'))) return undefined;
  const server = realpathSync(join(candidate, 'postgres'));
  const folder = dirname(server);
  if (!isProgram(join(folder, 'initdb'))) return undefined;
  try {
    const version = execFileSync(server, ['--version'], { encoding: 'utf8', stdio: 'pipe' });
    return { folder, major: Number(/\) (\d+)/.exec(version)?.[1] ?? 0) };
  } catch {
    return undefined;
  }
}
