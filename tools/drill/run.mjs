// `npm run drill`.
import { at } from '../setup/checkout.mjs';
import { run } from '../setup/run.mjs';
import { setUp } from '../setup/set-up.mjs';

await setUp(() =>
  run('Building the drill', process.execPath, ['tools/build/bundle.mjs', 'tools/drill']),
);
await import(at('dist/tools/drill/main.js'));
