import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ConfigurationError } from '@mailroom/runtime';
import { checkProgramsPrefix, missingCheckPackages } from './check-programs';
import { findClamd } from './clamd';
import { findProgram } from './find-program';
import { condaPrefix, findPostgres } from './postgres-programs';

type Say = (message: string) => void;

export const CLAMAV_TEST_FILES = '/usr/share/clamav-testfiles';

/** What Debian's install scripts call to enable and start services. We want only the programs. */
const SERVICE_STARTERS = [
  'deb-systemd-helper',
  'deb-systemd-invoke',
  'freshclam',
  'invoke-rc.d',
  'systemctl',
  'update-rc.d',
];

/** Installs PostgreSQL if there is none. Where it cannot, the error gives the command that will. */
export async function ensurePostgres(say: Say): Promise<void> {
  if (findPostgres()) return;
  say('Found no PostgreSQL server.');
  await installDebianPackages(['postgresql'], say);
  if (findPostgres()) return;
  await installCondaPackages(['postgresql'], condaPrefix(), say);
  if (findPostgres()) return;
  throw new ConfigurationError(`Install PostgreSQL, then try again:\n  ${postgresCommand()}`);
}

export interface TestPrograms {
  postgres: boolean;
  /** clamd and its test files. */
  clamav: boolean;
  /** `checkProgram` decides what one of these means if it cannot be installed. */
  checkPrograms: boolean;
}

/** Installs what is missing, from both registries at once. */
export async function ensureTestPrograms(needs: TestPrograms, say: Say): Promise<void> {
  const servers = (): string[] => [
    ...(needs.postgres && !findPostgres() ? ['postgresql'] : []),
    ...(needs.clamav && !findClamd() ? ['clamav-daemon'] : []),
    ...(needs.clamav && !existsSync(CLAMAV_TEST_FILES) ? ['clamav-testfiles'] : []),
  ];
  const debian = needs.checkPrograms ? missingCheckPackages('Debian') : [];
  const conda = needs.checkPrograms ? missingCheckPackages('conda-forge') : [];
  await Promise.all([
    installDebianPackages([...servers(), ...debian], say),
    installCondaPackages(conda, checkProgramsPrefix(), say),
  ]);
  // apt installs nothing if it lacks one package, and the servers must not depend on the others.
  if (debian.length > 0) await installDebianPackages(servers(), say);

  if (servers().some((name) => name !== 'postgresql')) {
    throw new ConfigurationError(
      `The tests need programs that are not installed. On Debian or Ubuntu:\n  ${aptCommand(servers())}`,
    );
  }
  if (needs.postgres) await ensurePostgres(say);
}

export async function installDebianPackages(packages: string[], say: Say): Promise<void> {
  const apt = findProgram('apt-get');
  if (packages.length === 0 || apt === undefined || process.getuid?.() !== 0) return;
  say(`Installing Debian's ${packages.join(', ')}. No system service is enabled or started.`);

  // Ahead of the real ones on this one install's PATH, so nothing on the system has to be put back.
  const standIns = mkdtempSync(join(tmpdir(), 'mailroom-apt-'));
  try {
    for (const name of SERVICE_STARTERS) {
      writeFileSync(join(standIns, name), '#!/bin/sh\nexit 0\n', { mode: 0o700 });
    }
    await attempt(apt, ['update', '--quiet']);
    await attempt(apt, [
      'install',
      '--quiet',
      '--yes',
      '--no-install-recommends',
      '--option',
      `DPkg::Path=${standIns}:/usr/sbin:/usr/bin:/sbin:/bin`,
      '--option',
      'DPkg::Lock::Timeout=120',
      ...packages,
    ]);
  } finally {
    rmSync(standIns, { recursive: true });
  }
}

export async function installCondaPackages(
  packages: string[],
  prefix: string,
  say: Say,
): Promise<void> {
  const conda = findProgram('micromamba') ?? findProgram('mamba') ?? findProgram('conda');
  if (packages.length === 0 || conda === undefined) return;
  say(`Installing conda-forge's ${packages.join(', ')} in ${prefix}.`);
  const command = existsSync(join(prefix, 'conda-meta')) ? 'install' : 'create';
  await attempt(conda, [
    command,
    '--quiet',
    '--yes',
    '--prefix',
    prefix,
    '--override-channels',
    '--channel',
    'conda-forge',
    ...packages,
  ]);
}

/** Callers look for the program afterwards, which says more than an installer's exit code. */
async function attempt(command: string, args: string[]): Promise<void> {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  await once(spawn(command, args, { env, stdio: ['ignore', 2, 2] }), 'exit');
}

function postgresCommand(): string {
  if (process.platform === 'darwin') return 'brew install postgresql@17';
  return findProgram('dnf') ? 'sudo dnf install postgresql-server' : aptCommand(['postgresql']);
}

function aptCommand(packages: string[]): string {
  return `sudo apt-get install --no-install-recommends ${packages.join(' ')}`;
}
