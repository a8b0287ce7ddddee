import { recordVerdict } from '@mailroom/scanning';
import type { TestSystem } from '@mailroom/testing';
import { VERDICT } from '../routine-calls';
import { BuiltApps } from './built-apps';
import { OLD_STATES, OLD_TOKEN } from './old-states';
import { plantOldStates } from './plant';
import { Release } from './release';

type Endings = Record<string, unknown[]>;

export const EXPECTED_ENDINGS: Endings = Object.fromEntries(
  Object.entries(OLD_STATES).map(([name, { ends }]) => [name, ends]),
);

/**
 * Stops an empty database at a version, plants the old states, migrates to the release, and lets
 * the built apps finish the work. Returns how each state ended.
 */
export async function upgrade(system: TestSystem, from: string, to: Release): Promise<Endings> {
  await new Release(system).endingAt(from).migrate();
  const planted = await plantOldStates(system);

  await to.migrate();
  await system.provisionApps({});
  const apps = await BuiltApps.start(system);

  const endings: Endings = {};
  for (const [name, { workspaceId, jobId }] of planted) {
    if (name === 'under a live lease') {
      // A worker of the old release, which was scanning all through the upgrade.
      const lease = { workspaceId, jobId, token: OLD_TOKEN };
      const verdict = { ...VERDICT, status: 'unscannable', reason: 'encrypted' } as const;
      const worker = await system.as('scan-worker');
      const { held } = await worker.callOne(recordVerdict, { ...lease, ...verdict });
      if (!held) throw new Error('The upgrade took a live lease from its holder.');
    }
    const { status, attempts } = await apps.finish(jobId);
    const version = await system.tables.row('document_version', { job_id: jobId });
    endings[name] = [status, attempts, version.security_status];
  }
  return endings;
}
