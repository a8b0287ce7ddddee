import { GrantVerifier } from '@mailroom/grants';
import { Settings } from '@mailroom/runtime';
import { Module } from '@nestjs/common';
import { CheckReport } from './check-report';
import { GenerateReport } from './generate-report';
import { ReportExecutor } from './report-executor';

@Module({
  providers: [
    GenerateReport,
    CheckReport,
    ReportExecutor,
    {
      provide: GrantVerifier,
      useFactory: (settings: Settings) => new GrantVerifier(settings),
      inject: [Settings],
    },
  ],
})
export class ReportWorkerModule {}
