import { Database } from '@mailroom/database';
import { listDecisions, listDecisionsOf, listGrantEvents } from '@mailroom/reports';
import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { KeyHolder, OpenTo, type Caller } from '../access/access';
import { IdPipe } from '../http/input';
import { ApiPageResponse, BY_CREATION, pageOf, type PageJson } from '../http/paging';
import { DecisionJson, decisionJson } from './decision-json';
import { EvidenceJson, evidenceJson } from './evidence-json';
import { DecisionListQuery } from './report-inputs';
import { visibleReport } from './visible-report';

@Controller('v1')
export class EvidenceController {
  constructor(private readonly database: Database) {}

  @Get('reports/:jobId/evidence')
  @OpenTo('admin', 'Read how a report was decided, granted and executed')
  @ApiOkResponse({ type: EvidenceJson, description: 'The evidence.' })
  async getReportEvidence(
    @KeyHolder() caller: Caller,
    @Param('jobId', IdPipe) jobId: string,
  ): Promise<EvidenceJson> {
    const report = await visibleReport(this.database, caller, jobId);
    const decisions = await listDecisionsOf(this.database, report);
    return evidenceJson(report, decisions, await listGrantEvents(this.database, report));
  }

  @Get('report-decisions')
  @OpenTo('admin', 'List decisions on reports, the refusals too')
  @ApiPageResponse(DecisionJson)
  listReportDecisions(
    @KeyHolder() caller: Caller,
    @Query() query: DecisionListQuery,
  ): Promise<PageJson<DecisionJson>> {
    return pageOf(
      query,
      BY_CREATION,
      (page) => listDecisions(this.database, caller.workspaceId, query, page),
      decisionJson,
    );
  }
}
