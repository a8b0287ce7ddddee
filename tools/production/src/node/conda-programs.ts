import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { installCondaPackages, installationRoot } from '@mailroom/local-services';

/**
 * Installs conda-forge's packages in a prefix of their own, unless it has the program. Gives the
 * prefix. A relative `folder` is under .programs.
 */
export async function condaPrefixWith(
  folder: string,
  program: string,
  packages: string[],
): Promise<string> {
  const prefix = resolve(installationRoot(), '.programs', folder);
  const isInstalled = (): boolean => existsSync(join(prefix, 'bin', program));
  if (!isInstalled()) await installCondaPackages(packages, prefix, console.error);
  if (!isInstalled()) throw new Error(`Install micromamba, to get ${packages.join(' and ')}.`);
  return prefix;
}

export function nodePrefix(release: number): Promise<string> {
  return condaPrefixWith(`nodejs-${release}`, 'node', [`nodejs=${release}`]);
}
