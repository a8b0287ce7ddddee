import type { RowOf } from '@mailroom/database';
import { BlobWithheld, type ListedBlob } from '@mailroom/storage';
import type { Findings } from './findings';
import { idsOf, pairBlobs } from './pair-blobs';
import type { Reconciliation } from './policy';
import { routines } from './routines';

const BATCH = 500;
/** Past this many, a loss is no race with an upload, and asking about each would take hours. */
const MISSING_TO_CONFIRM = 100;

export interface ContainerTotals {
  container: string;
  blobs: number;
  bytes: number;
  /** Unreferenced, and young enough that a commit may still come. */
  inGrace: number;
  /** Protected orphans, under the name that `mailroom reconcile --json` gives them. */
  shielded: number;
  deleted: number;
}

/** Compares each container with SQL. One that fails keeps no other from being compared. */
export async function reconcileBlobs(
  context: Reconciliation,
  containers: string[],
  findings: Findings,
): Promise<ContainerTotals[]> {
  const totals: ContainerTotals[] = [];
  for (const container of containers) {
    const inventory = new Inventory(context, container, findings);
    await findings.attempt(`inventory of ${container}`, () => inventory.take());
    totals.push(inventory.totals);
  }
  return totals;
}

/** Both lists change while they are read, so a difference is only a suspect until asked about again. */
class Inventory {
  readonly totals: ContainerTotals;
  private readonly unreferenced = new Map<string, ListedBlob>();
  private readonly unlisted: string[] = [];

  constructor(
    private readonly context: Reconciliation,
    private readonly container: string,
    private readonly findings: Findings,
  ) {
    this.totals = { container, blobs: 0, bytes: 0, inGrace: 0, shielded: 0, deleted: 0 };
  }

  async take(): Promise<void> {
    for await (const { name, listed, referenced } of pairBlobs(this.context, this.container)) {
      if (listed) this.noteListed(listed, referenced);
      else if (!(await this.hasAppeared(name))) this.unlisted.push(name);
      if (this.unreferenced.size >= BATCH) await this.settleUnreferenced();
      if (this.unlisted.length >= MISSING_TO_CONFIRM) await this.settleUnlisted();
    }
    await this.settleUnreferenced();
    await this.settleUnlisted();
  }

  private noteListed(blob: ListedBlob, referenced: boolean): void {
    this.totals.blobs += 1;
    this.totals.bytes += blob.size;
    if (referenced) return;
    if (blob.ageSeconds < this.context.policy.orphanGraceSeconds) this.totals.inGrace += 1;
    else this.unreferenced.set(blob.name, blob);
  }

  private async hasAppeared(name: string): Promise<boolean> {
    if (this.findings.count('blob_missing') >= MISSING_TO_CONFIRM) return false;
    const { storage, signal } = this.context;
    // By listing, since the reconciler may not read.
    for await (const page of storage.container(this.container).list({ prefix: name, signal })) {
      if (page.some((blob) => blob.name === name)) return true;
    }
    return false;
  }

  /** SQL is asked after storage, so a purge in between is not taken for a loss. */
  private async settleUnlisted(): Promise<void> {
    const { container, findings } = this;
    for (const { name, state, documentId, ageSeconds } of await this.classify(
      this.unlisted.splice(0),
    )) {
      if (state !== 'referenced') continue;
      findings.add('blob_missing', 1, ageSeconds, [
        { container, name, ...(documentId && { documentId }) },
      ]);
    }
  }

  private async settleUnreferenced(): Promise<void> {
    const { container, findings, totals, unreferenced } = this;
    for (const { name, state } of await this.classify([...unreferenced.keys()])) {
      const blob = unreferenced.get(name);
      if (blob === undefined || state === 'referenced' || state === 'purging') continue;
      if (state === 'protected') totals.shielded += 1;
      else if (state === 'orphan' && (await this.deleteOrphan(blob))) totals.deleted += 1;
      else {
        const code = state === 'orphan' ? 'orphan_blobs' : 'unrecognized_blobs';
        findings.add(code, 1, blob.ageSeconds, [{ container, name }]);
      }
    }
    unreferenced.clear();
  }

  private async deleteOrphan({ name, etag }: ListedBlob): Promise<boolean> {
    const { database, storage, capabilities, signal } = this.context;
    const container = this.container;
    const ids = idsOf(name);
    if (!capabilities.includes('orphan-deletion') || ids === undefined) return false;
    const { confirmed } = await database.callOne(routines.confirmOrphan, { container, ...ids });
    try {
      return confirmed && (await storage.container(container).delete(name, { etag, signal }));
    } catch (error) {
      // It stays among the findings, and the rest of the container is still compared.
      if (error instanceof BlobWithheld) return false;
      throw error;
    }
  }

  private async classify(names: string[]): Promise<RowOf<typeof routines.classifyBlobs.columns>[]> {
    if (names.length === 0) return [];
    const blobs = names.map((name) => ({ name, ...idsOf(name) }));
    return this.context.database.call(routines.classifyBlobs, { container: this.container, blobs });
  }
}
