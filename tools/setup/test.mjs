// `npm test`.
import { createRequire } from 'node:module';
import { at } from './checkout.mjs';
import { setUp } from './set-up.mjs';

const require = createRequire(import.meta.url);

await setUp(async () => {
  // The code that finds and installs servers is TypeScript, shared with `mailroom up`.
  const outfile = at('node_modules/.cache/mailroom/local-services.cjs');
  const entryPoints = [at('libs/local-services/src/index.ts')];
  await require('esbuild').build({ entryPoints, outfile, bundle: true, platform: 'node' });
  await require(outfile).ensureTestPrograms(console.error);
});

require('jest/bin/jest');
