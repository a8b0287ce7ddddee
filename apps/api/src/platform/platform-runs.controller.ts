import { listPlatformRuns, type StoredRun } from '@mailroom/automation';
import { Database } from '@mailroom/database';
import { Controller, Get, Query } from '@nestjs/common';
import { ApiProperty, ApiSchema, OmitType } from '@nestjs/swagger';
import { OpenTo } from '../access/access';
import { RunJson } from '../automations/automation-json';
import { RunListQuery } from '../automations/runs.controller';
import { IdFilter } from '../http/input';
import { ApiPageResponse, BY_CREATION, pageOf, type PageJson } from '../http/paging';

class PlatformRunQuery extends RunListQuery {
  @IdFilter() workspaceId?: string;
}

@ApiSchema({ name: 'PlatformAutomationRun' })
class PlatformRunJson extends OmitType(RunJson, ['versionNumber', 'byPlatform'] as const) {
  @ApiProperty({ format: 'uuid' }) workspaceId!: string;
}

@Controller('v1/platform/automation-runs')
export class PlatformRunsController {
  constructor(private readonly database: Database) {}

  @Get()
  @OpenTo('platform', "List what the platform's rules did")
  @ApiPageResponse(PlatformRunJson)
  listPlatformAutomationRuns(@Query() query: PlatformRunQuery): Promise<PageJson<PlatformRunJson>> {
    return pageOf(
      query,
      BY_CREATION,
      (page) => listPlatformRuns(this.database, query, page),
      platformRunJson,
    );
  }
}

/** A platform key reads no document, so it is not shown the values that steps took from one. */
function platformRunJson({ fact, steps, ...run }: StoredRun): PlatformRunJson {
  const records = JSON.parse(steps) as RunJson['steps'];
  return {
    ...run,
    trigger: fact,
    steps: records.map(({ step, outcome, reason, deliveryId }) => ({
      step,
      outcome,
      reason,
      deliveryId,
    })),
  };
}
