import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ConfigurationError } from '@mailroom/runtime';
import { checkProgramsPrefix, missingCheckPackages, type CheckProgram } from './check-programs';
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

/** The same for clamd and its test files. */
export async function ensureClamav(say: Say): Promise<void> {
  const missing = (): string[] => [
    ...(findClamd() ? [] : ['clamav-daemon']),
    ...(existsSync(CLAMAV_TEST_FILES) ? [] : ['clamav-testfiles']),
  ];
  if (missing().length > 0) await installDebianPackages(missing(), say);
  if (missing().length > 0) {
    const packages = [...(findPostgres() ? [] : ['postgresql']), ...missing()];
    throw new ConfigurationError(
      `The tests need programs that are not installed. On Debian or Ubuntu:\n  ${aptCommand(packages)}`,
    );
  }
}

/** Gets what it can. `checkProgram` decides what a program that is still missing means. */
export async function installCheckPrograms(say: Say, names?: CheckProgram[]): Promise<void> {
  const conda = missingCheckPackages('conda-forge', names);
  if (conda.length > 0) await installCondaPackages(conda, checkProgramsPrefix(), say);
  const debian = missingCheckPackages('Debian', names);
  if (debian.length > 0) await installDebianPackages(debian, say);
}

export async function installDebianPackages(packages: string[], say: Say): Promise<void> {
  const apt = findProgram('apt-get');
  if (apt === undefined || process.getuid?.() !== 0) return;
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
  if (conda === undefined) return;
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
