import { isUuid, type Page, type PageRequest, type Position } from '@mailroom/database';
import type { RankPosition } from '@mailroom/documents';
import { applyDecorators, type Type } from '@nestjs/common';
import { ApiExtraModels, ApiOkResponse, ApiPropertyOptional, getSchemaPath } from '@nestjs/swagger';
import { IsOptional, IsString, Matches } from 'class-validator';
import { Problem } from './problem';

export class PageQuery {
  @ApiPropertyOptional({ type: 'integer', minimum: 1, maximum: 1000, default: 50 })
  @IsOptional()
  @Matches(/^([1-9]\d{0,2}|1000)$/, { message: 'limit must be a whole number from 1 to 1000' })
  limit?: string;

  @ApiPropertyOptional({ description: 'The `nextCursor` of the page before.' })
  @IsOptional()
  @IsString()
  cursor?: string;
}

export interface PageJson<Item> {
  items: Item[];
  nextCursor: string | null;
}

/** How a list's order is written into a cursor, and read back. */
interface Order<Row, After> {
  write(last: Row): string;
  read(text: string): After | undefined;
}

export const BY_CREATION: Order<Position, Position> = {
  write: ({ createdAt, id }) => `${createdAt.getTime()} ${id}`,
  read(text) {
    const [, time, id] = /^(\d{1,13}) (.*)$/.exec(text) ?? [];
    return isUuid(id) ? { createdAt: new Date(Number(time)), id } : undefined;
  },
};

export const BY_RELEVANCE: Order<RankPosition, RankPosition> = {
  write: (last) => [last.score, BY_CREATION.write(last), BY_CREATION.write(last.group)].join(),
  read(text) {
    const [, score, ...places] = /^(\d{1,9}),(.*),(.*)$/.exec(text) ?? [];
    const [last, group] = places.map((place) => BY_CREATION.read(place));
    return last && group && { ...last, group, score: Number(score) };
  },
};

export const BY_NUMBER: Order<{ number: number }, number> = {
  write: ({ number }) => String(number),
  read: (text) => (/^\d{1,9}$/.test(text) ? Number(text) : undefined),
};

export async function pageOf<Row, After, Item>(
  { limit = '50', cursor }: PageQuery,
  order: Order<NoInfer<Row>, After>,
  list: (page: PageRequest<After>) => Promise<Page<Row>>,
  present: (row: Row) => Item,
): Promise<PageJson<Item>> {
  const after = cursor ? order.read(Buffer.from(cursor, 'base64url').toString()) : undefined;
  if (cursor && after === undefined) {
    throw new Problem('invalid_cursor', 'cursor must be the nextCursor of a page of this list.');
  }
  const { rows, more } = await list({ limit: Number(limit), after });
  const last = more ? rows.at(-1) : undefined;
  const nextCursor =
    last === undefined ? null : Buffer.from(order.write(last)).toString('base64url');
  return { items: rows.map((row) => present(row)), nextCursor };
}

export function ApiPageResponse(item: Type): MethodDecorator {
  return applyDecorators(
    ApiExtraModels(item),
    ApiOkResponse({
      description: 'One page, newest first.',
      schema: {
        type: 'object',
        required: ['items', 'nextCursor'],
        properties: {
          items: { type: 'array', items: { $ref: getSchemaPath(item) } },
          nextCursor: { type: 'string', nullable: true },
        },
      },
    }),
  );
}
