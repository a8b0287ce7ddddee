import { Database } from '@mailroom/database';
import { Controller, Get } from '@nestjs/common';
import { ApiOkResponse, ApiProperty, ApiSchema } from '@nestjs/swagger';
import { readWorkspace } from '../platform/read-workspace';
import { KeyHolder, OpenTo, type Caller } from './access';

@ApiSchema({ name: 'CallerWorkspace' })
class CallerWorkspaceJson {
  @ApiProperty({ format: 'uuid' }) id!: string;
  @ApiProperty() name!: string;
}

@ApiSchema({ name: 'Caller' })
class CallerJson {
  @ApiProperty() workspace!: CallerWorkspaceJson;
  @ApiProperty({ enum: ['admin', 'member'] }) role!: string;
}

@Controller('v1/me')
export class MeController {
  constructor(private readonly database: Database) {}

  @Get()
  @OpenTo('member', "Read the key's workspace and role")
  @ApiOkResponse({ type: CallerJson, description: 'Who is calling.' })
  async getCaller(@KeyHolder() { workspaceId, role }: Caller): Promise<CallerJson> {
    const { id, name } = await readWorkspace(this.database, workspaceId);
    return { workspace: { id, name }, role };
  }
}
