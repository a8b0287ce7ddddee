// Builds the package that `npm pack` takes: one bundle for Node, one for browsers, and their types.
import { execFileSync } from 'node:child_process';
import { copyFile, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const at = (path) => fileURLToPath(new URL(path, import.meta.url));
const folder = process.argv[2] ?? at('../../dist/libs/client');
const entry = at('src/index.ts');

await rm(join(folder, 'types'), { recursive: true, force: true });
const options = { entryPoints: [entry], bundle: true, target: 'es2022' };
await build({ ...options, platform: 'node', format: 'cjs', outfile: join(folder, 'node.js') });
await build({ ...options, format: 'esm', outfile: join(folder, 'browser.mjs') });

// With a browser's types and not Node's, so that the declarations cannot come to need Node's.
const flags = `--ignoreConfig --declaration --emitDeclarationOnly --strict --skipLibCheck
  --module preserve --target es2023 --lib es2023,dom`.split(/\s+/);
const paths = ['--rootDir', at('src'), '--outDir', join(folder, 'types'), entry];
execFileSync(at('../../node_modules/.bin/tsc'), [...flags, ...paths], { stdio: 'inherit' });

const { name, version, description } = JSON.parse(await readFile(at('package.json'), 'utf8'));
const types = './types/index.d.ts';
const manifest = {
  name,
  version,
  description,
  type: 'commonjs',
  main: './node.js',
  types,
  exports: { types, node: './node.js', default: './browser.mjs' },
  sideEffects: false,
  engines: { node: '>=20.19' },
};
await writeFile(join(folder, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
await copyFile(at('../../docs/reference/client.md'), join(folder, 'README.md'));
