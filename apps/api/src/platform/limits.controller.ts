import { Database } from '@mailroom/database';
import { Log } from '@mailroom/runtime';
import { limitRoutines, readLimits } from '@mailroom/workspaces';
import { Body, Controller, Get, Param, Patch } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { OpenTo, PlatformPrincipal } from '../access/access';
import { workspaceInactive } from '../access/workspace-state';
import { IdPipe } from '../http/input';
import { LimitsInUseJson, LimitsJson } from './limits-json';
import { readWorkspace } from './read-workspace';

@Controller('v1/workspaces/:id/limits')
export class LimitsController {
  constructor(
    private readonly database: Database,
    private readonly log: Log,
  ) {}

  @Get()
  @OpenTo('platform', "Read a workspace's own limits, and what it uses")
  @ApiOkResponse({ type: LimitsInUseJson, description: 'The limits.' })
  async getLimits(@Param('id', IdPipe) workspaceId: string): Promise<LimitsInUseJson> {
    const limits = await readLimits(this.database, workspaceId);
    if (limits) return limits;
    await readWorkspace(this.database, workspaceId);
    throw workspaceInactive('deleted');
  }

  @Patch()
  @OpenTo('platform', "Change some of a workspace's limits")
  @ApiOkResponse({ type: LimitsInUseJson, description: 'The limits after the change.' })
  async editLimits(
    @PlatformPrincipal() by: string,
    @Param('id', IdPipe) workspaceId: string,
    @Body() changes: LimitsJson,
  ): Promise<LimitsInUseJson> {
    await this.database.call(limitRoutines.set, { workspaceId, changes });
    const limits = await this.getLimits(workspaceId);
    this.log.info({ workspaceId, changes, by }, 'limits edited');
    return limits;
  }
}
