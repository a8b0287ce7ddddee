import { randomUUID } from 'node:crypto';
import type { LeaseKey } from '@mailroom/lease';
import type { TestSystem } from '@mailroom/testing';
import { WORKSPACE_DELETED, offboardingRoutines } from '@mailroom/workspaces';
import { RoutineCalls } from './routine-calls';

/** The calls that offboard a workspace, in batches so small that any workspace takes several. */
export class PurgeCalls {
  constructor(
    private readonly system: TestSystem,
    private readonly workspaceId: string,
  ) {}

  async delete(): Promise<void> {
    const values = { workspaceId: this.workspaceId, correlationId: randomUUID() };
    await (await this.system.as('api')).call(offboardingRoutines.delete, values);
  }

  async lease(): Promise<LeaseKey> {
    const next = {
      workspace_id: this.workspaceId,
      event_type: WORKSPACE_DELETED,
      status: 'queued',
    };
    const { id } = await this.system.tables.row('job', next);
    return new RoutineCalls(this.system).lease(String(id), 'purge');
  }

  /** Runs batches up to the tombstone, and returns the blobs that they named. */
  async finish(): Promise<string[]> {
    const worker = await this.system.as('purge-worker');
    const named: string[] = [];
    while ((await this.system.tables.rows('workspace', { id: this.workspaceId })).length > 0) {
      const lease = await this.lease();
      const blobs = await worker.call(offboardingRoutines.beginPurge, { ...lease, limit: 1 });
      await worker.call(offboardingRoutines.finishPurge, { ...lease, blobs, rowLimit: 3 });
      named.push(...blobs.map(({ name }) => name));
    }
    return named;
  }
}
