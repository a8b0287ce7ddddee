import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { findPostgres, installationRoot, startPostgres } from '@mailroom/local-services';

/** Fills a directory for `startPostgres` from a kept cluster: initdb costs more than most tests. */
export async function copyCluster(directory: string): Promise<void> {
  const madeBy = JSON.stringify([findPostgres(), process.getuid?.()]);
  const name = `cluster-${createHash('sha256').update(madeBy).digest('hex').slice(0, 16)}`;
  const kept = join(installationRoot(), 'node_modules/.cache/mailroom', name);
  if (!fs.existsSync(kept)) await makeCluster(kept);

  fs.mkdirSync(directory, { recursive: true });
  // Node's own copy would not keep the files' owner.
  execFileSync('cp', ['-pR', `${kept}/.`, directory]);
}

async function makeCluster(kept: string): Promise<void> {
  fs.mkdirSync(dirname(kept), { recursive: true });
  const draft = fs.mkdtempSync(`${kept}-`);
  await (await startPostgres({ directory: draft, durable: false })).stop();
  try {
    fs.renameSync(draft, kept);
  } catch (error) {
    // Another test file may have made it meanwhile.
    if (!fs.existsSync(kept)) throw error;
    fs.rmSync(draft, { recursive: true });
  }
}
