import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { CachedFolder, findPostgres, startPostgres } from '@mailroom/local-services';

/** Fills a directory for `startPostgres` from a kept cluster: initdb costs more than most tests. */
export async function copyCluster(directory: string): Promise<void> {
  const madeBy = JSON.stringify([findPostgres(), process.getuid?.()]);
  const name = `cluster-${createHash('sha256').update(madeBy).digest('hex').slice(0, 16)}`;
  const kept = new CachedFolder(name);
  const draft = kept.draft();
  if (draft !== undefined) {
    await (await startPostgres({ directory: draft, durable: false })).stop();
    kept.keep(draft);
  }

  fs.mkdirSync(directory, { recursive: true });
  // Node's own copy would not keep the files' owner.
  execFileSync('cp', ['-pR', `${kept.path}/.`, directory]);
}
