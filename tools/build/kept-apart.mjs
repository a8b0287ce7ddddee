// Reading and parsing its bundle is most of an app's start, so what it seldom needs stays out of it.
import { join } from 'node:path';

/** Nest, TypeORM and pg look for these at run time, and work without them. */
export const OPTIONAL_PACKAGES = [
  '@fastify/static',
  '@nestjs/microservices',
  '@nestjs/websockets',
  'class-transformer',
  'expo-sqlite',
  'mysql2',
  'pg-native',
];

const SELDOM_NEEDED = /^(\.\/otlp-tracer|mssql|class-validator|@azure\/identity)$/;

/** Programs that an app starts as processes of their own. */
const FORKED = /^\.\/matcher-process$/;

/** An esbuild plugin that gives each a file beside the bundle. It adds their sources to `entries`. */
export function keptApart(entries) {
  return {
    name: 'kept-apart',
    setup(bundler) {
      // Nest's fallback for an HTTP app that names no adapter. The API names its own.
      bundler.onResolve({ filter: /^@nestjs\/platform-express$/ }, ({ importer }) =>
        importer.includes('@nestjs') ? { external: true } : undefined,
      );
      const keepApart = ({ path, resolveDir }) => {
        const name = path.replace(/^(\.\/|@)/, '').replace('/', '-');
        entries[name] = path.startsWith('.') ? join(resolveDir, `${path}.ts`) : path;
        return { path: `./${name}.js`, external: true };
      };
      bundler.onResolve({ filter: SELDOM_NEEDED }, keepApart);
      bundler.onResolve({ filter: FORKED }, keepApart);
    },
  };
}
