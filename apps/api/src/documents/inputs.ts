import {
  CLASSIFICATIONS,
  canonical,
  fieldsValidator,
  nameValidator,
  type Classification,
  type DocumentPatch,
  type Fields,
} from '@mailroom/documents';
import { ApiPropertyOptional, ApiSchema } from '@nestjs/swagger';
import { IsBoolean, IsIn, IsOptional, Matches } from 'class-validator';
import { adminRequired, type Caller } from '../access/access';
import { Follows, IfGiven } from '../http/input';
import { canonicalTags, expiryValidator, tagsValidator } from './validators';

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

  @ApiPropertyOptional({
    type: String,
    format: 'date-time',
    nullable: true,
    description: 'Admin only. Null leaves it to the retention policy.',
  })
  @IsOptional()
  @Follows(expiryValidator)
  expiresAt?: string | null;

  @ApiPropertyOptional({ description: 'Admin only.' })
  @IfGiven()
  @IsBoolean()
  legalHold?: boolean;

  /** A member may edit a document, but only an admin may classify, date or hold it. */
  patchBy({ role }: Caller): DocumentPatch {
    const { name, classification, expiresAt, legalHold } = this;
    if (classification !== undefined && role !== 'admin')
      throw adminRequired('classify a document');
    if ((expiresAt !== undefined || legalHold !== undefined) && role !== 'admin')
      throw adminRequired("set a document's expiry or legal hold");
    return {
      ...this.labels(),
      name: name && canonical(name),
      classification,
      expiresAt: typeof expiresAt === 'string' ? new Date(expiresAt) : expiresAt,
      legalHold,
    };
  }
}
