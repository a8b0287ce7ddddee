// `npm test`.
import { createRequire } from 'node:module';
import { buildIfStale } from './build.mjs';
import { at } from './checkout.mjs';
import { setUp } from './set-up.mjs';
import { chosenTests, needsOf } from './test-needs.mjs';

const require = createRequire(import.meta.url);

await setUp(async () => {
  const needs = needsOf(await chosenTests(process.argv.slice(2)));
  await buildIfStale(needs.builds);

  // The code that finds and installs servers is TypeScript, shared with `mailroom up`.
  const outfile = at('node_modules/.cache/mailroom/local-services.cjs');
  const entryPoints = [at('libs/local-services/src/index.ts')];
  await require('esbuild').build({ entryPoints, outfile, bundle: true, platform: 'node' });
  await require(outfile).ensureTestPrograms(needs, console.error);
});

require('jest/bin/jest');
