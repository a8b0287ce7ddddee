import { RUN_STATUSES, findRun, listRuns, type RunSummary } from '@mailroom/automation';
import { Database } from '@mailroom/database';
import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiBearerAuth, ApiOkResponse, ApiOperation, ApiPropertyOptional } from '@nestjs/swagger';
import { IsIn, IsOptional } from 'class-validator';
import { KeyHolder, requireAdmin, type Caller } from '../access/access';
import { IdPipe } from '../http/input';
import { ApiPageResponse, BY_CREATION, PageQuery, pageOf, type PageJson } from '../http/paging';
import { notFound } from '../http/problem';
import { RunJson, runJson } from './automation-json';
import { IsId } from './step-inputs';

class RunListQuery extends PageQuery {
  @ApiPropertyOptional({ format: 'uuid' }) @IsOptional() @IsId() automationId?: string;
  @ApiPropertyOptional({ format: 'uuid' }) @IsOptional() @IsId() documentId?: string;

  @ApiPropertyOptional({ type: String, enum: RUN_STATUSES })
  @IsOptional()
  @IsIn(RUN_STATUSES)
  status?: RunSummary['status'];
}

@Controller('v1/automation-runs')
@ApiBearerAuth()
export class RunsController {
  constructor(private readonly database: Database) {}

  @Get()
  @ApiOperation({ summary: 'List what rules did (admin)' })
  @ApiPageResponse(RunJson)
  listAutomationRuns(
    @KeyHolder() caller: Caller,
    @Query() query: RunListQuery,
  ): Promise<PageJson<RunJson>> {
    requireAdmin(caller, 'read runs');
    return pageOf(
      query,
      BY_CREATION,
      (page) => listRuns(this.database, caller.workspaceId, query, page),
      runJson,
    );
  }

  @Get(':id')
  @ApiOperation({ summary: 'Read a run (admin)' })
  @ApiOkResponse({ type: RunJson, description: 'The run.' })
  async getAutomationRun(
    @KeyHolder() caller: Caller,
    @Param('id', IdPipe) id: string,
  ): Promise<RunJson> {
    requireAdmin(caller, 'read runs');
    const run = await findRun(this.database, caller.workspaceId, id);
    if (run === null) throw notFound('run');
    return runJson(run);
  }
}
