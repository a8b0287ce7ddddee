import { Database } from '@mailroom/database';
import type { Download } from '@mailroom/documents';
import { ArtifactStore, listReports, requestRoutines, type ReportSummary } from '@mailroom/reports';
import { Storage } from '@mailroom/storage';
import { Controller, Get, HttpCode, Param, Post, Query, Res } from '@nestjs/common';
import { ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import type { Response } from 'express';
import { KeyHolder, OpenTo, type Caller } from '../access/access';
import { declareDownload } from '../audit/downloads';
import { sendAttachment } from '../documents/attachment';
import { ApiDownload } from '../documents/content.controller';
import { IdPipe } from '../http/input';
import { ApiPageResponse, BY_CREATION, pageOf, type PageJson } from '../http/paging';
import { Problem, contentBlocked, notFound } from '../http/problem';
import { ReportListQuery } from './report-inputs';
import { ReportJson, reportJson } from './report-json';
import { visibleReport } from './visible-report';

@Controller('v1/reports')
export class ReportsController {
  constructor(
    private readonly database: Database,
    private readonly storage: Storage,
  ) {}

  @Get()
  @OpenTo('member', 'List your reports, or as an admin all of them')
  @ApiPageResponse(ReportJson)
  listReports(
    @KeyHolder() { workspaceId, role, principal }: Caller,
    @Query() query: ReportListQuery,
  ): Promise<PageJson<ReportJson>> {
    const { resourceId, status } = query;
    const filter = { resourceId, status, requestedBy: role === 'admin' ? undefined : principal };
    return pageOf(
      query,
      BY_CREATION,
      (page) => listReports(this.database, workspaceId, filter, page),
      reportJson,
    );
  }

  @Get(':jobId')
  @OpenTo('member', "Read a report's status")
  @ApiOkResponse({ type: ReportJson, description: 'The report.' })
  async getReport(
    @KeyHolder() caller: Caller,
    @Param('jobId', IdPipe) jobId: string,
  ): Promise<ReportJson> {
    return reportJson(await visibleReport(this.database, caller, jobId));
  }

  @Get(':jobId/content')
  @OpenTo('member', 'Download a report')
  @ApiDownload(
    '409 `report_pending` or 422 `report_unavailable` unless it is `Completed`. 403 `content_blocked` if the text that it quotes has been blocked since.',
  )
  async downloadReport(
    @KeyHolder() caller: Caller,
    @Param('jobId', IdPipe) jobId: string,
    @Res() response: Response,
  ): Promise<void> {
    const report = await visibleReport(this.database, caller, jobId);
    declareDownload(response, this.database, {
      workspaceId: report.workspaceId,
      documentId: report.documentId,
      versionId: null,
      part: 'report',
      outputKind: null,
      subjectId: report.id,
    });
    return sendAttachment(response, artifactOf(report), this.storage);
  }

  @Post(':jobId/revoke')
  @OpenTo('member', "Revoke a report's grant")
  @HttpCode(200)
  @ApiOperation({
    description: '409 `report_not_revocable` if a worker has claimed it, or it has ended.',
  })
  @ApiOkResponse({ type: ReportJson, description: 'The report, which will not be made.' })
  async revokeReport(
    @KeyHolder() caller: Caller,
    @Param('jobId', IdPipe) jobId: string,
  ): Promise<ReportJson> {
    const { workspaceId } = await visibleReport(this.database, caller, jobId);
    const asked = { workspaceId, jobId, actor: caller.principal };
    const { revoked } = await this.database.callOne(requestRoutines.revoke, asked);
    const report = reportJson(await visibleReport(this.database, caller, jobId));
    if (revoked) return report;
    throw new Problem(
      'report_not_revocable',
      `The report is ${report.status}. It can be revoked only until a worker claims it.`,
      report.status,
    );
  }
}

function artifactOf(report: ReportSummary): Download {
  const { status, artifactId, etag, size, sha256, contentType } = report;
  if (report.deletedAt !== null) throw notFound('document');
  if (status === 'Queued' || status === 'Running') {
    throw new Problem('report_pending', 'The report is not ready. Try again shortly.');
  }
  if (status !== 'Completed') {
    const { reasonCode } = reportJson(report);
    throw new Problem('report_unavailable', `The report is ${status}.`, reasonCode);
  }
  if (!artifactId || !etag || !size || !sha256 || !contentType) {
    throw contentBlocked(report.gateReason);
  }
  return {
    name: `${report.reportType}-${report.id}.${report.format}`,
    size,
    sha256,
    contentType,
    read: (storage, options) =>
      new ArtifactStore(storage, report.workspaceId).read(artifactId, { ...options, etag }),
  };
}
