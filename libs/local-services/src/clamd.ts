import { once } from 'node:events';
import { mkdirSync, readFileSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join, resolve } from 'node:path';
import { ConfigurationError } from '@mailroom/runtime';
import { findProgram } from './find-program';
import { LOOPBACK, freePort } from './free-port';
import { installationRoot } from './installation-root';
import { startService, type LocalService, type ServiceOptions } from './local-service';
import { prepareHome } from './service-home';
import { writeTestSignatures } from './test-signatures';

interface ClamdOptions extends ServiceOptions {
  /** The signatures to load. By default, the test signatures. */
  databaseDirectory?: string;
  port?: number;
  /** Settings that replace those in docker/clamd.conf. */
  config?: Record<string, string>;
}

export interface LocalClamd extends LocalService {
  url: string;
  port: number;
}

const PROGRAM_FOLDERS = ['/usr/sbin', '/usr/local/sbin', '/opt/homebrew/sbin'];
const SIGNATURE_FOLDERS = [
  '/var/lib/clamav',
  '/usr/local/share/clamav',
  '/usr/local/var/lib/clamav',
  '/opt/homebrew/var/lib/clamav',
];
const SIGNATURE_FILE = /\.(c[vlu]d|[hm][ds]b|[nl]db|yara?)$/;

/** The settings that say where clamd runs, as opposed to how it scans. */
const PLACEMENT = /^(LocalSocket|TCP|Log|PidFile$|User$|Foreground$|\w+Directory$)/;

export function findClamd(): string | undefined {
  return findProgram('clamd', PROGRAM_FOLDERS);
}

/** The first of the folders that holds ClamAV signatures. */
export function findSignatures(folders = SIGNATURE_FOLDERS): string | undefined {
  return folders.find((folder) => {
    try {
      return readdirSync(folder).some((name) => SIGNATURE_FILE.test(name));
    } catch {
      return false;
    }
  });
}

/** Starts clamd on loopback, with the scan settings that production uses. */
export async function startClamd(options: ClamdOptions): Promise<LocalClamd> {
  const command = findClamd();
  if (command === undefined) {
    throw new ConfigurationError('clamd is not installed. Install ClamAV, or put clamd on PATH.');
  }
  const home = prepareHome('clamd', options);
  const inHome = (name: string): string => join(home.directory, name);
  const port = options.port ?? (await freePort());

  // clamd.conf has no escapes and a short line limit, so it names only links and folders beside it.
  const signatures = options.databaseDirectory ?? writeTestSignatures(inHome('test-signatures'));
  rmSync(inHome('database-link'), { force: true });
  symlinkSync(resolve(signatures), inHome('database-link'));
  const settings = {
    Foreground: 'yes',
    TCPAddr: LOOPBACK,
    TCPSocket: String(port),
    DatabaseDirectory: 'database-link',
    TemporaryDirectory: 'scanning',
    ...options.config,
  };
  writeFileSync(inHome('clamd.conf'), configuration(settings));

  const service = await startService({
    ...home,
    name: 'clamd',
    command,
    args: ['--config-file', 'clamd.conf'],
    env: { LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH },
    cwd: home.directory,
    stop: { signal: 'SIGTERM', graceMs: 5_000 },
    beforeLaunch() {
      // A clamd that was killed leaves copies of the files that it was scanning.
      rmSync(inHome('scanning'), { recursive: true, force: true });
      mkdirSync(inHome('scanning'));
    },
    isReady: () => answersPing(port),
  });
  return Object.assign(service, { port, url: `tcp://${LOOPBACK}:${port}` });
}

function configuration(settings: Record<string, string>): string {
  const shipped = readFileSync(join(installationRoot(), 'docker', 'clamd.conf'), 'utf8');
  const kept = shipped.split('\n').filter((line) => {
    const name = /^\s*(\w+)/.exec(line)?.[1];
    return name !== undefined && !PLACEMENT.test(name) && !(name in settings);
  });
  return [...kept, ...Object.entries(settings).map((pair) => pair.join(' ')), ''].join('\n');
}

async function answersPing(port: number): Promise<boolean> {
  const socket = connect(port, LOOPBACK);
  try {
    socket.write('zPING\0');
    const [reply] = (await once(socket, 'data', { signal: AbortSignal.timeout(1000) })) as [Buffer];
    return reply.toString().startsWith('PONG');
  } finally {
    socket.destroy();
  }
}
