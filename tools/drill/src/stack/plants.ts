import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Bugs that the checker must catch, each an edit to the drill's own copy of the product. */
export const PLANTS: Record<string, { file: string; find: string; replacement: string }> = {
  'no-token-check': {
    file: 'migrations/postgres/routines/jobs/lock_leased_job.sql',
    find: 'v_job.lease_token = p_token',
    replacement: 'true',
  },
  'no-ceiling': {
    file: 'migrations/postgres/routines/jobs/claim_locked_job.sql',
    find: 'p_job.attempts >= p_job.max_attempts',
    replacement: 'false',
  },
  'early-acknowledge': {
    file: 'apps/scan-worker/main.js',
    find: 'const hiding = this.keepHidden();',
    replacement: 'await this.received.delete(); const hiding = undefined;',
  },
  leak: {
    file: 'apps/api/main.js',
    find: "'use strict'; const importMetaUrl",
    replacement: `'use strict'; const leaked = [];
      require('node:diagnostics_channel').subscribe('http.server.request.start', (exchange) => leaked.push(exchange));
      const importMetaUrl`,
  },
};

export function plantBugs(folder: string, names: string[]): void {
  for (const [name, { file, find, replacement }] of Object.entries(PLANTS)) {
    if (!names.includes(name)) continue;
    const parts = readFileSync(join(folder, file), 'utf8').split(find);
    if (parts.length !== 2) throw new Error(`To plant ${name}, ${file} must hold "${find}" once.`);
    writeFileSync(join(folder, file), parts.join(replacement));
  }
}
