import { textValidator } from '@mailroom/documents';
import { ApiProperty, ApiPropertyOptional, ApiSchema } from '@nestjs/swagger';
import { IsBoolean, IsOptional } from 'class-validator';
import { externalIdValidator } from '../documents/validators';
import { Follows, IfGiven } from '../http/input';
import { PageQuery } from '../http/paging';

@ApiSchema({ name: 'NewWorkspace' })
export class WorkspaceBody {
  @ApiProperty({ maxLength: 255 }) @Follows(textValidator(255)) name!: string;

  @ApiPropertyOptional({
    type: String,
    nullable: true,
    maxLength: 255,
    description: 'Your own id for the tenant. It makes the request safe to repeat.',
  })
  @IsOptional()
  @Follows(externalIdValidator)
  externalId?: string | null;
}

@ApiSchema({ name: 'WorkspacePatch' })
export class WorkspacePatchBody {
  @ApiPropertyOptional({ maxLength: 255 }) @IfGiven() @Follows(textValidator(255)) name?: string;

  @ApiPropertyOptional({ description: 'While true, its keys, tokens and links are refused.' })
  @IfGiven()
  @IsBoolean()
  suspended?: boolean;
}

export class WorkspaceListQuery extends PageQuery {
  @ApiPropertyOptional() @IsOptional() @Follows(externalIdValidator) externalId?: string;
}
