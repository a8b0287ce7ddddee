// `npm run bench`.
import { at } from '../setup/checkout.mjs';
import { run } from '../setup/run.mjs';
import { setUp } from '../setup/set-up.mjs';

await setUp(() =>
  run('Building the benchmark', process.execPath, ['tools/build/bundle.mjs', 'tools/bench']),
);
await import(at('dist/tools/bench/main.js'));
