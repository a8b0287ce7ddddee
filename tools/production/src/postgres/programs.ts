import { join } from 'node:path';
import {
  condaPrefix,
  findPgBouncer,
  findPostgres,
  installDebianPackages,
} from '@mailroom/local-services';
import { condaPrefixWith } from '../node/conda-programs';

/** The folder of one major release's programs. */
export async function postgresRelease(major: number): Promise<string> {
  return findPostgres(major)?.folder ?? condaPostgres(String(major), `postgresql=${major}`);
}

/** The same for the newest release that conda-forge had when it was first asked. */
export function newestPostgres(): Promise<string> {
  return condaPostgres('newest', 'postgresql');
}

export async function ensurePgBouncer(): Promise<void> {
  if (!findPgBouncer()) await installDebianPackages(['pgbouncer'], console.error);
}

async function condaPostgres(name: string, wanted: string): Promise<string> {
  // Not under the checkout, which the server's user may be unable to enter.
  return join(await condaPrefixWith(`${condaPrefix()}-${name}`, 'postgres', [wanted]), 'bin');
}
