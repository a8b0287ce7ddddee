import type { SelectQueryBuilder } from 'typeorm';
import type { RowOf } from './shape';

/** The last row of the page before. */
export interface Position {
  createdAt: Date;
  id: string;
}

export interface PageRequest<After = Position> {
  limit: number;
  after?: After;
}

export interface Page<Row> {
  rows: Row[];
  more: boolean;
}

/** Pages by position rather than offset, so that a deep page is cheap and inserts shift nothing. */
export function newestFirst<Row extends Position>(
  query: SelectQueryBuilder<Row>,
  { limit, after }: PageRequest,
): Promise<Page<Row>> {
  const createdAt = `${query.alias}.createdAt`;
  const id = `${query.alias}.id`;
  if (after) {
    query.andWhere(
      `${createdAt} <= :afterTime AND (${createdAt} < :afterTime OR ${id} < :afterId)`,
      {
        afterTime: after.createdAt.toISOString(),
        afterId: after.id,
      },
    );
  }
  return takePage(query.orderBy(createdAt, 'DESC').addOrderBy(id, 'DESC'), limit);
}

export async function takePage<Row extends object>(
  query: SelectQueryBuilder<Row>,
  limit: number,
): Promise<Page<Row>> {
  const rows = await query.limit(limit + 1).getMany();
  return { rows: rows.slice(0, limit), more: rows.length > limit };
}

/** The parameters of a routine that lists newest first. */
export const POSITION = { beforeTime: 'timestamp?', beforeId: 'uuid?', limit: 'integer' } as const;

export async function pageFrom<Row>(
  { limit, after }: PageRequest,
  list: (position: RowOf<typeof POSITION>) => Promise<Row[]>,
): Promise<Page<Row>> {
  const before = { beforeTime: after?.createdAt ?? null, beforeId: after?.id ?? null };
  const rows = await list({ ...before, limit: limit + 1 });
  return { rows: rows.slice(0, limit), more: rows.length > limit };
}
