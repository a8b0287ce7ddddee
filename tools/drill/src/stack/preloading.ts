import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

/** Options for Node.js that load one of `src/programs`, which the build puts beside the drill. */
export function preloading(program: 'memory-probe' | 'tune-azurite'): string[] {
  return ['--import', pathToFileURL(join(__dirname, 'programs', `${program}.mjs`)).href];
}
