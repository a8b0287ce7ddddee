import {
  SECURITY_STATUSES,
  canonical,
  type DocumentFilter,
  type SecurityStatus,
} from '@mailroom/documents';
import { ApiPropertyOptional } from '@nestjs/swagger';
import { Allow, IsIn, IsOptional, IsUUID, Matches, MaxLength } from 'class-validator';
import { Follows } from '../http/input';
import { PageQuery } from '../http/paging';
import { Problem } from '../http/problem';
import {
  canonicalTag,
  externalIdValidator,
  restorePlus,
  tagValidator,
  timeValidator,
} from './validators';

const SORTS = ['newest', 'relevance'] as const;
const FIELD = 'field.';
const MAX_FIELD_FILTERS = 10;
// SQL Server's LIKE takes 4,000 characters, and escaping can make six of one.
const MAX_FIELD_FILTER_LENGTH = 600;

export class DocumentListQuery extends PageQuery {
  @ApiPropertyOptional({
    type: String,
    enum: SECURITY_STATUSES,
    description: 'Of the current version.',
  })
  @IsOptional()
  @IsIn(SECURITY_STATUSES)
  securityStatus?: SecurityStatus;

  @ApiPropertyOptional()
  @IsOptional()
  @Follows(tagValidator)
  tag?: string;

  @ApiPropertyOptional()
  @IsOptional()
  @Follows(externalIdValidator)
  externalId?: string;

  @ApiPropertyOptional({ format: 'uuid', description: 'Only the children of this document.' })
  @IsOptional()
  @IsUUID('loose')
  parentId?: string;

  @ApiPropertyOptional({ type: Boolean, description: 'Whether it has a legal hold of its own.' })
  @IsOptional()
  @IsIn(['true', 'false'])
  legalHold?: string;

  @ApiPropertyOptional({ format: 'date-time', description: 'A verdict counts as an update.' })
  @IsOptional()
  @Follows(timeValidator)
  updatedSince?: string;

  @ApiPropertyOptional({ format: 'date-time', description: 'At or after this time.' })
  @IsOptional()
  @Follows(timeValidator)
  createdSince?: string;

  @ApiPropertyOptional({ format: 'date-time' })
  @IsOptional()
  @Follows(timeValidator)
  createdBefore?: string;

  @ApiPropertyOptional({ description: 'Of the current version: `application/pdf`, or `image/*`.' })
  @IsOptional()
  @Matches(/^[\w.+-]{1,40}\/(\*|[\w.+ -]{1,100})$/, {
    message: 'contentType must be a type such as application/pdf or image/*',
  })
  contentType?: string;

  @ApiPropertyOptional({
    description: "With a field's name for NAME: the value that it must have.",
  })
  @Allow()
  'field.NAME'?: string;

  @ApiPropertyOptional({
    description: 'Words, `"a phrase"` and `-word`, to find in the text or in any part of the name.',
  })
  @IsOptional()
  @MaxLength(255)
  q?: string;

  @ApiPropertyOptional({
    type: String,
    enum: SORTS,
    description: 'Newest first, unless `relevance` is given with `q`.',
  })
  @IsOptional()
  @IsIn(SORTS)
  sort?: (typeof SORTS)[number];

  filter(): DocumentFilter {
    const { securityStatus, tag, externalId, contentType, q } = this;
    if (this.sort === 'relevance' && !q?.trim()) {
      throw new Problem('invalid_request', 'sort=relevance needs q.');
    }
    return {
      securityStatus,
      tag: tag && canonicalTag(tag),
      externalId: externalId && canonical(externalId),
      parentId: this.parentId,
      legalHold: this.legalHold === undefined ? undefined : this.legalHold === 'true',
      // The plus sign of image/svg+xml arrives as a space unless the client has escaped it.
      contentType: contentType?.toLowerCase().replaceAll(' ', '+'),
      updatedSince: timeOf(this.updatedSince),
      createdSince: timeOf(this.createdSince),
      createdBefore: timeOf(this.createdBefore),
      fields: this.fields(),
      q,
    };
  }

  private fields(): [string, string][] {
    const fields = Object.entries<unknown>({ ...(this as object) }).flatMap(
      ([key, value]): [string, string][] =>
        key.startsWith(FIELD) && typeof value === 'string'
          ? [[key.slice(FIELD.length), value]]
          : [],
    );
    if (
      fields.length > MAX_FIELD_FILTERS ||
      fields.some((field) => field.join('').length > MAX_FIELD_FILTER_LENGTH)
    ) {
      throw new Problem(
        'invalid_request',
        `Filter by at most ${MAX_FIELD_FILTERS} fields, each with a name and value of at most ${MAX_FIELD_FILTER_LENGTH} characters together.`,
      );
    }
    return fields;
  }
}

const timeOf = (time: string | undefined): Date | undefined =>
  time ? new Date(restorePlus(time)) : undefined;
