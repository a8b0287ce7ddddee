import { WORKSPACE_STATES, type Workspace, type WorkspaceState } from '@mailroom/workspaces';
import { ApiProperty, ApiSchema } from '@nestjs/swagger';

const TIME_OR_NULL = { type: Date, nullable: true };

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
}

export function workspaceJson(workspace: Workspace): WorkspaceJson {
  const { id, name, externalId, state, createdAt, deletedAt, purgedAt } = workspace;
  const suspended = state === 'suspended';
  return { id, name, externalId, state, suspended, createdAt, deletedAt, purgedAt };
}
