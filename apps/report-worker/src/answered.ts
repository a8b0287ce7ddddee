import { LeaseLost } from '@mailroom/lease';

/** A leased routine gives no row once the job is another's. */
export function answered<Row>(row: Row | undefined): Row {
  if (row === undefined) throw new LeaseLost();
  return row;
}
