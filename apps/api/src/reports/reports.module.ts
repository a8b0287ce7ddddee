import { Database } from '@mailroom/database';
import { ReportRequests } from '@mailroom/reports';
import { Settings } from '@mailroom/runtime';
import { Module } from '@nestjs/common';
import { BodyLimits } from '../http/body-limits';
import { EvidenceController } from './evidence.controller';
import { GenerateController } from './generate.controller';
import { PolicyController } from './policy.controller';
import { ReportDestinationsController } from './report-destinations.controller';
import { ReportsController } from './reports.controller';

@Module({
  controllers: [
    GenerateController,
    ReportDestinationsController,
    ReportsController,
    EvidenceController,
    PolicyController,
  ],
  providers: [
    BodyLimits,
    {
      provide: ReportRequests,
      useFactory: (database: Database, settings: Settings) =>
        new ReportRequests(database, settings),
      inject: [Database, Settings],
    },
  ],
})
export class ReportsModule {}
