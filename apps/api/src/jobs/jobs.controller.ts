import { Database, isUuid } from '@mailroom/database';
import { JOB_STATUSES, findJob, listJobs, type JobStatus } from '@mailroom/job-truth';
import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiBearerAuth, ApiOkResponse, ApiOperation, ApiPropertyOptional } from '@nestjs/swagger';
import { IsIn, IsOptional, Matches } from 'class-validator';
import { KeyHolder, type Caller } from '../access/access';
import { Follows, IdPipe } from '../http/input';
import { ApiPageResponse, BY_CREATION, PageQuery, pageOf, type PageJson } from '../http/paging';
import { notFound } from '../http/problem';
import { JobJson, jobJson } from './job-json';

class JobListQuery extends PageQuery {
  @ApiPropertyOptional({ type: String, enum: JOB_STATUSES })
  @IsOptional()
  @IsIn(JOB_STATUSES)
  status?: JobStatus;

  @ApiPropertyOptional()
  @IsOptional()
  @Matches(/^[a-z0-9-]{1,40}$/, { message: 'kind must be the name of a job kind, such as scan' })
  kind?: string;

  @ApiPropertyOptional({ format: 'uuid' })
  @IsOptional()
  @Follows((id) => (isUuid(id) ? undefined : 'must be a UUID'), 'invalid_id')
  documentId?: string;
}

@Controller('v1/jobs')
@ApiBearerAuth()
export class JobsController {
  constructor(private readonly database: Database) {}

  @Get()
  @ApiOperation({ summary: 'List jobs' })
  @ApiPageResponse(JobJson)
  listJobs(
    @KeyHolder() { workspaceId }: Caller,
    @Query() query: JobListQuery,
  ): Promise<PageJson<JobJson>> {
    return pageOf(
      query,
      BY_CREATION,
      (page) => listJobs(this.database, workspaceId, query, page),
      jobJson,
    );
  }

  @Get(':id')
  @ApiOperation({ summary: 'Read a job' })
  @ApiOkResponse({ type: JobJson, description: 'The job.' })
  async getJob(
    @KeyHolder() { workspaceId }: Caller,
    @Param('id', IdPipe) id: string,
  ): Promise<JobJson> {
    const job = await findJob(this.database, workspaceId, id);
    if (job === null) throw notFound('job');
    return jobJson(job);
  }
}
