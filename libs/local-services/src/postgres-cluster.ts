import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { ConfigurationError, unlessAborted } from '@mailroom/runtime';
import { launch, type Program } from './launch';
import { StartFailure } from './local-service';
import { OLDEST_POSTGRES, findPostgres } from './postgres-programs';
import { identify } from './process-identity';
import type { ServiceHome } from './service-home';

export const SUPERUSER = 'postgres';

type User = NonNullable<Program['user']>;

/** PostgreSQL's files, and how to run its programs on them. */
export class Cluster {
  private readonly folder: string;
  private readonly programsFolder: string;
  private readonly user = serverUser();
  /**
   * As root, the folder is often below one that only root may enter. An open descriptor lets the
   * server in without a change to anyone's permissions.
   */
  private readonly byDescriptor = this.user !== undefined && process.platform === 'linux';

  constructor(private readonly home: ServiceHome) {
    this.folder = join(home.directory, 'cluster');
    this.programsFolder = this.findPrograms();
  }

  /** Runs initdb, the first time only. An interrupted run leaves nothing that looks finished. */
  async create(superuserPassword: string, durable: boolean): Promise<void> {
    if (fs.existsSync(join(this.folder, 'data'))) return;
    fs.rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
    fs.mkdirSync(this.folder, { mode: 0o700 });
    const passwordFile = join(this.folder, 'password');
    fs.writeFileSync(passwordFile, superuserPassword, { mode: 0o600 });
    if (this.user) {
      fs.chownSync(passwordFile, this.user.uid, this.user.gid);
      fs.chownSync(this.folder, this.user.uid, this.user.gid);
    }

    const initdb = this.program('initdb', 'draft', [
      '--username',
      SUPERUSER,
      '--pwfile',
      this.pathForServer('password'),
      '--auth',
      'scram-sha-256',
      '--encoding',
      'UTF8',
      '--locale',
      'C',
      ...(durable ? [] : ['--no-sync']),
    ]);
    const run = await launch(initdb);
    try {
      const exit = await (this.home.signal
        ? unlessAborted(run.exited, this.home.signal)
        : run.exited);
      if (exit.code !== 0) throw new StartFailure(initdb, exit);
    } finally {
      await run.stop();
      fs.rmSync(passwordFile);
    }
    fs.renameSync(join(this.folder, 'draft'), join(this.folder, 'data'));
  }

  server(settings: Record<string, string | number>): Program {
    const args = Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${value}`]);
    return this.program('postgres', 'data', args);
  }

  /** PostgreSQL takes a killed server for a live one until some process has reaped it. */
  removeDeadServersLock(): void {
    const lock = join(this.folder, 'data', 'postmaster.pid');
    if (!fs.existsSync(lock)) return;
    if (!identify(parseInt(fs.readFileSync(lock, 'utf8')))) fs.rmSync(lock, { force: true });
  }

  private program(name: string, data: string, args: string[]): Program {
    return {
      ...this.home,
      name,
      command: join(this.programsFolder, name),
      args: ['-D', this.pathForServer(data), ...args],
      env: { LC_ALL: 'C', TZ: 'UTC', LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH },
      cwd: '/',
      user: this.user,
      sharedFolder: this.byDescriptor ? this.folder : undefined,
      // SIGTERM would wait for every client to leave.
      stop: { signal: 'SIGINT', graceMs: 30_000 },
    };
  }

  private pathForServer(name: string): string {
    return join(this.byDescriptor ? '/proc/self/fd/3' : this.folder, name);
  }

  private findPrograms(): string {
    const versionFile = join(this.folder, 'data', 'PG_VERSION');
    const major = fs.existsSync(versionFile)
      ? parseInt(fs.readFileSync(versionFile, 'utf8'))
      : undefined;
    const programs = findPostgres(major);
    if (programs) return programs.folder;
    throw new ConfigurationError(
      major === undefined
        ? `Found no PostgreSQL server. Install version ${OLDEST_POSTGRES} or later, or put it on PATH.`
        : `${this.folder} needs PostgreSQL ${major}. Install that version, or use a new directory.`,
    );
  }
}

/** Whom to run PostgreSQL as, where this process is root, which it refuses. */
export function serverUser(): User | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string, name: string): number =>
    Number(execFileSync('/usr/bin/id', [flag, name], { encoding: 'utf8', stdio: 'pipe' }));
  for (const name of ['postgres', 'nobody']) {
    try {
      return { uid: id('-u', name), gid: id('-g', name) };
    } catch {
      continue;
    }
  }
  throw new ConfigurationError(
    'PostgreSQL cannot run as root, and there is no user "postgres" or "nobody". Run as another user.',
  );
}
