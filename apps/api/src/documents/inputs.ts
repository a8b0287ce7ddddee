import {
  CLASSIFICATIONS,
  SECURITY_STATUSES,
  type Classification,
  type DocumentFilter,
  type DocumentPatch,
  type Fields,
  type SecurityStatus,
} from '@mailroom/documents';
import { ApiPropertyOptional, ApiSchema } from '@nestjs/swagger';
import { IsIn, IsOptional, Matches, MaxLength } from 'class-validator';
import { adminRequired, type Caller } from '../access/access';
import { Follows, IfGiven } from '../http/input';
import { PageQuery } from '../http/paging';
import {
  canonical,
  canonicalTag,
  canonicalTags,
  externalIdValidator,
  fieldsValidator,
  nameValidator,
  restorePlus,
  tagValidator,
  tagsValidator,
  timeValidator,
} from './validators';

const MAX_WAIT_SECONDS = 300;

export class WaitQuery {
  @ApiPropertyOptional({
    type: Number,
    description: `Answer at the verdict, or after this many seconds (${MAX_WAIT_SECONDS} at most).`,
  })
  @IsOptional()
  @Matches(/^\d+(\.\d+)?$/, { message: 'wait must be a number of seconds' })
  wait?: string;

  waitMs(): number {
    return Math.min(Number(this.wait ?? 0), MAX_WAIT_SECONDS) * 1000;
  }
}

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

  @ApiPropertyOptional({ format: 'date-time', description: 'A verdict counts as an update.' })
  @IsOptional()
  @Follows(timeValidator)
  updatedSince?: string;

  @ApiPropertyOptional({ description: 'Each word must begin a word of the name or the text.' })
  @IsOptional()
  @MaxLength(255)
  q?: string;

  filter(): DocumentFilter {
    const { securityStatus, tag, externalId, updatedSince, q } = this;
    return {
      securityStatus,
      tag: tag && canonicalTag(tag),
      externalId: externalId && canonical(externalId),
      updatedSince: updatedSince ? new Date(restorePlus(updatedSince)) : undefined,
      q,
    };
  }
}

export class Labels {
  @ApiPropertyOptional({ type: [String], nullable: true })
  @IsOptional()
  @Follows(tagsValidator)
  tags?: string[] | null;

  @ApiPropertyOptional({ type: 'object', additionalProperties: true, nullable: true })
  @IsOptional()
  @Follows(fieldsValidator)
  fields?: Fields | null;

  labels(): Pick<DocumentPatch, 'tags' | 'fields'> {
    return { tags: this.tags && canonicalTags(this.tags), fields: this.fields };
  }
}

@ApiSchema({ name: 'DocumentPatch' })
export class DocumentPatchBody extends Labels {
  @ApiPropertyOptional()
  @IfGiven()
  @Follows(nameValidator, 'invalid_name')
  name?: string;

  @ApiPropertyOptional({
    type: String,
    enum: CLASSIFICATIONS,
    nullable: true,
    description: 'Admin only.',
  })
  @IsOptional()
  @IsIn(CLASSIFICATIONS)
  classification?: Classification | null;

  /** A member may edit a document, but only an admin may classify it. */
  patchBy({ role }: Caller): DocumentPatch {
    const { name, classification } = this;
    if (classification !== undefined && role !== 'admin')
      throw adminRequired('classify a document');
    return { ...this.labels(), name: name && canonical(name), classification };
  }
}
