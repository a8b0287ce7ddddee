import { createLog, type Settings } from '@mailroom/runtime';
import { createScanEngine } from '@mailroom/scanning';
import type { BlobContainer } from '@mailroom/storage';

const SCAN_LIMIT_MS = 600_000;

export interface Scanner {
  concurrency: number;
  /** Resolves to the verdict on a document's blob. */
  scan: (id: string) => Promise<string>;
}

export function createScanner(settings: Settings, uploads: BlobContainer): Scanner {
  const engine = createScanEngine(settings, createLog('peer', settings));
  return {
    concurrency: settings.integer('WORKER_CONCURRENCY', { default: 8, min: 1, max: 1000 }),
    async scan(id) {
      const signal = AbortSignal.timeout(SCAN_LIMIT_MS);
      const result = await engine.scan((await uploads.read(id, { signal })).chunks, signal);
      if (result.status === 'no_verdict') throw new Error(result.detail);
      return result.status;
    },
  };
}
