import type { Database } from '@mailroom/database';
import { reconciliationRoutines } from '@mailroom/reconciliation';
import { plural, shellWord } from '../terminal';
import type { DataDirectory } from '../stack/data-directory';

/** Undefined unless versions are still served on the development engine's word alone. */
export async function findUnprovenVerdicts(
  database: Database,
  directory: DataDirectory | undefined,
): Promise<{ detail: string; remedy: string } | undefined> {
  const [found] = await database.call(reconciliationRoutines.findAnomalies, {
    code: 'development_verdict',
    graceSeconds: 0,
    limit: 1,
  });
  if (found === undefined) return undefined;
  const versions = plural(found.total, 'version');
  const where = directory ? ` --data-dir ${shellWord(directory.root)}` : '';
  return {
    detail: `The development engine, which finds no real malware, cleared ${versions} that no other has read.`,
    remedy: `With another engine running, run \`mailroom rescan --engine development --superseded${where}\`.`,
  };
}
