import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '@mailroom/runtime';

/** Counts the requests that processes send to storage, from outside their code. Each try counts. */
export interface StorageCalls {
  /** For the processes to be counted. */
  env: Environment;
  reset(): void;
  /** Of each request since the last reset, without its query. */
  paths(): string[];
}

// One write to an open file, so a call costs every contender the same few microseconds.
const recorder = (file: string): string => `
  const { openSync, writeSync } = require('node:fs');
  let file;
  require('node:diagnostics_channel').subscribe('http.client.request.start', ({ request }) => {
    if (!request.hasHeader('x-ms-version')) return;
    const [path] = request.path.split('?');
    writeSync((file ??= openSync(${JSON.stringify(file)}, 'a')), path + '\\n');
  });`;

export function recordStorageCalls(directory: string): StorageCalls {
  const preload = join(directory, 'record.cjs');
  const file = join(directory, 'calls');
  writeFileSync(preload, recorder(file));
  return {
    env: { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` },
    reset: () => writeFileSync(file, ''),
    paths() {
      const paths = readFileSync(file, 'utf8').split('\n').slice(0, -1);
      // A process that went uncounted would otherwise meet every target.
      if (paths.length === 0) throw new Error('No call to storage was seen.');
      return paths;
    },
  };
}
