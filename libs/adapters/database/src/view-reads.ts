import type { EntitySchema } from 'typeorm';
import type { Database } from './database';
import { newestFirst, type Page, type PageRequest, type Position } from './paging';

type Match<Row> = NoInfer<Partial<Row>> & { workspaceId: string };

/** The one row that has all these values. */
export function findRow<Row extends object>(
  database: Database,
  view: EntitySchema<Row>,
  key: Match<Row>,
): Promise<Row | null> {
  return database.read(key.workspaceId, (manager) =>
    manager.createQueryBuilder(view, 'found').where(key).getOne(),
  );
}

/** Newest first. A filter that is undefined matches every row. */
export function listRows<Row extends Position>(
  database: Database,
  view: EntitySchema<Row>,
  { workspaceId, ...filters }: Match<Row>,
  page: PageRequest,
): Promise<Page<Row>> {
  const given = Object.entries<unknown>(filters).filter(([, value]) => value !== undefined);
  const match = { ...Object.fromEntries(given), workspaceId };
  return database.read(workspaceId, (manager) =>
    newestFirst(manager.createQueryBuilder(view, 'listed').where(match), page),
  );
}
