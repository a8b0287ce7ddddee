import {
  WORKSPACE_STATES,
  type Remains,
  type Workspace,
  type WorkspaceState,
} from '@mailroom/workspaces';
import { ApiProperty, ApiPropertyOptional, ApiSchema } from '@nestjs/swagger';
import { BIG_COUNT, TIME_OR_NULL } from '../http/schemas';

@ApiSchema({ name: 'WorkspaceRemains' })
class RemainsJson {
  @ApiProperty(BIG_COUNT) documents!: number;
  @ApiProperty(BIG_COUNT) blobs!: number;
  @ApiProperty(BIG_COUNT) jobs!: number;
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
