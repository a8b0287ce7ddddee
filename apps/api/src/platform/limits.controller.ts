import { Database } from '@mailroom/database';
import { Log } from '@mailroom/runtime';
import { limitRoutines, readLimits } from '@mailroom/workspaces';
import { Controller, Get, Param, Patch, Req } from '@nestjs/common';
import { ApiBody, ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import type { Request } from 'express';
import { NeedsPlatformKey, PlatformPrincipal } from '../access/access';
import { workspaceInactive } from '../access/workspace-state';
import { BodyLimits } from '../http/body-limits';
import { IdPipe, validated } from '../http/input';
import { readJsonObject } from '../http/json';
import { LimitsInUseJson, LimitsJson } from './limits-json';
import { readWorkspace } from './read-workspace';

@Controller('v1/workspaces/:id/limits')
@NeedsPlatformKey()
export class LimitsController {
  constructor(
    private readonly database: Database,
    private readonly bodyLimits: BodyLimits,
    private readonly log: Log,
  ) {}

  @Get()
  @ApiOperation({ summary: "Read a workspace's own limits, and what it uses (platform)" })
  @ApiOkResponse({ type: LimitsInUseJson, description: 'The limits.' })
  async getLimits(@Param('id', IdPipe) workspaceId: string): Promise<LimitsInUseJson> {
    const limits = await readLimits(this.database, workspaceId);
    if (limits) return limits;
    await readWorkspace(this.database, workspaceId);
    throw workspaceInactive('deleted');
  }

  @Patch()
  @ApiOperation({ summary: "Change some of a workspace's limits (platform)" })
  @ApiBody({ type: LimitsJson })
  @ApiOkResponse({ type: LimitsInUseJson, description: 'The limits after the change.' })
  async editLimits(
    @PlatformPrincipal() by: string,
    @Param('id', IdPipe) workspaceId: string,
    @Req() request: Request,
  ): Promise<LimitsInUseJson> {
    const body = await readJsonObject(request, this.bodyLimits);
    const changes = validated(LimitsJson, body, 'A patch');
    await this.database.call(limitRoutines.set, { workspaceId, changes });
    const limits = await this.getLimits(workspaceId);
    this.log.info({ workspaceId, changes, by }, 'limits edited');
    return limits;
  }
}
