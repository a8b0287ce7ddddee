import type { Database } from '@mailroom/database';
import { uploadRoutines } from './routines';

const LEASE_SECONDS = 30;
const MOST_AT_ONCE = 64;
/** Short, since a deleted workspace's purge waits for spare rows too. */
const SPARE_MS = 1000;
/** While uploads keep coming, spare rows are kept for this share of their lease, and then SPARE_MS. */
const KEPT_SHARE = 0.1;

/** An upload's row, which names its blob. */
export interface Reservation {
  workspaceId: string;
  blobId: string;
  leaseSeconds: number;
  /** `performance.now()` from before the row was asked for: its lease is no older. */
  askedAt: number;
}

interface Stock {
  spare: Reservation[];
  taken: number;
  /** Resolves to false if the workspace is deleted. */
  refilling?: Promise<boolean>;
  idle?: NodeJS.Timeout;
}

/**
 * Hands out upload rows. It asks SQL for as many as a workspace has just used, so a lone upload leaves
 * none over, and under load one round trip and one flush serve 64.
 */
export class UploadReservations {
  private readonly stocks = new Map<string, Stock>();

  constructor(
    private readonly database: Database,
    private readonly leaseSeconds = LEASE_SECONDS,
  ) {}

  /** Undefined if the workspace is deleted. */
  async take(workspaceId: string): Promise<Reservation | undefined> {
    this.stockOf(workspaceId).taken += 1;
    for (;;) {
      const stock = this.stockOf(workspaceId);
      const reservation = stock.spare.pop();
      if (reservation) {
        const ageMs = performance.now() - reservation.askedAt;
        if (ageMs < this.leaseSeconds * 1000 * KEPT_SHARE) stock.idle?.refresh();
        return reservation;
      }
      stock.refilling ??= this.refill(workspaceId, stock);
      if (!(await stock.refilling)) return undefined;
    }
  }

  /** Gives back the rows that no upload has taken. */
  async releaseSpare(): Promise<void> {
    await Promise.all([...this.stocks].map(([id, stock]) => this.drop(id, stock)));
  }

  private stockOf(workspaceId: string): Stock {
    const stock = this.stocks.get(workspaceId) ?? { spare: [], taken: 0 };
    this.stocks.set(workspaceId, stock);
    return stock;
  }

  private async refill(workspaceId: string, stock: Stock): Promise<boolean> {
    clearTimeout(stock.idle);
    const { leaseSeconds } = this;
    const askedAt = performance.now();
    const count = Math.min(Math.max(stock.taken, 1), MOST_AT_ONCE);
    try {
      const rows = await this.database.call(uploadRoutines.reserve, {
        workspaceId,
        count,
        leaseSeconds,
      });
      stock.spare = rows.map(({ blobId }) => ({ workspaceId, blobId, leaseSeconds, askedAt }));
      return rows.length > 0;
    } finally {
      stock.refilling = undefined;
      stock.idle = setTimeout(() => void this.drop(workspaceId, stock), SPARE_MS).unref();
    }
  }

  private async drop(workspaceId: string, stock: Stock): Promise<void> {
    clearTimeout(stock.idle);
    this.stocks.delete(workspaceId);
    const blobIds = stock.spare.splice(0).map(({ blobId }) => blobId);
    if (blobIds.length > 0) await release(this.database, { workspaceId, blobIds, written: false });
  }
}

/** Never fails: rows that stay run out by themselves, and are swept. */
export async function release(
  database: Database,
  uploads: { workspaceId: string; blobIds: string[]; written: boolean },
): Promise<void> {
  await database.call(uploadRoutines.release, uploads).catch(() => undefined);
}
