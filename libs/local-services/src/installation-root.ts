import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ConfigurationError } from '@mailroom/runtime';
import { readJsonFile } from './private-file';

/** The checkout or installed package: the folder that holds migrations/, docker/ and dist/. */
export function installationRoot(): string {
  // This code runs from source and from bundles, at different depths.
  for (let folder = __dirname; folder !== dirname(folder); folder = dirname(folder)) {
    const manifest = join(folder, 'package.json');
    if (!existsSync(manifest)) continue;
    if ((readJsonFile(manifest) as { name?: string }).name === 'mailroom') return folder;
  }
  throw new ConfigurationError(`${__dirname} is not inside a Mailroom package. Install it again.`);
}
