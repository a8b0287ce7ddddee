import { Database } from '@mailroom/database';
import { DESTINATION_TYPES, listDestinations } from '@mailroom/deliveries';
import { Controller, Get, Query } from '@nestjs/common';
import { ApiProperty, ApiSchema } from '@nestjs/swagger';
import { KeyHolder, OpenTo, type Caller } from '../access/access';
import { ApiPageResponse, BY_CREATION, PageQuery, pageOf, type PageJson } from '../http/paging';

@ApiSchema({ name: 'ReportDestination' })
class ReportDestinationJson {
  @ApiProperty({ format: 'uuid' }) id!: string;
  @ApiProperty() name!: string;
  @ApiProperty({ enum: DESTINATION_TYPES }) type!: string;
  @ApiProperty({ description: 'A report for one that is not is denied.' }) approved!: boolean;
}

/** A member must name a destination to ask for a report, and may not read its addresses. */
@Controller('v1/report-destinations')
export class ReportDestinationsController {
  constructor(private readonly database: Database) {}

  @Get()
  @OpenTo('member', 'List destinations by name, to choose one for a report')
  @ApiPageResponse(ReportDestinationJson)
  listReportDestinations(
    @KeyHolder() { workspaceId }: Caller,
    @Query() query: PageQuery,
  ): Promise<PageJson<ReportDestinationJson>> {
    return pageOf(
      query,
      BY_CREATION,
      (page) => listDestinations(this.database, workspaceId, page),
      ({ id, name, type, approved }) => ({ id, name, type, approved }),
    );
  }
}
