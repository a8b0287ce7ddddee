import {
  WORKSPACE_STATES,
  type Remains,
  type Workspace,
  type WorkspaceState,
} from '@mailroom/workspaces';
import { ApiProperty, ApiPropertyOptional, ApiSchema } from '@nestjs/swagger';

const TIME_OR_NULL = { type: Date, nullable: true };

const COUNT = { type: 'integer', format: 'int64' } as const;

@ApiSchema({ name: 'WorkspaceRemains' })
class RemainsJson {
  @ApiProperty(COUNT) documents!: number;
  @ApiProperty(COUNT) blobs!: number;
  @ApiProperty(COUNT) jobs!: number;
  @ApiProperty({ description: 'The purge was given up. Another DELETE restarts it.' })
  stalled!: boolean;
}

@ApiSchema({ name: 'Workspace' })
export class WorkspaceJson {
  @ApiProperty({ format: 'uuid' }) id!: string;
  @ApiProperty({ description: 'Empty once it is purged.' }) name!: string;
  @ApiProperty({ type: String, nullable: true }) externalId!: string | null;
  @ApiProperty({ type: String, enum: WORKSPACE_STATES }) state!: WorkspaceState;
  @ApiProperty() suspended!: boolean;
  @ApiProperty() createdAt!: Date;
  @ApiProperty(TIME_OR_NULL) deletedAt!: Date | null;
  @ApiProperty(TIME_OR_NULL) purgedAt!: Date | null;
  @ApiPropertyOptional({ description: 'Of a deleted workspace, when it is read by its id.' })
  remaining?: RemainsJson;
}

export function workspaceJson(workspace: Workspace, remaining?: Remains): WorkspaceJson {
  const { id, name, externalId, state, createdAt, deletedAt, purgedAt } = workspace;
  const suspended = state === 'suspended';
  return { id, name, externalId, state, suspended, createdAt, deletedAt, purgedAt, remaining };
}
