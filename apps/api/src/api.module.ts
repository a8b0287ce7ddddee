import { Database } from '@mailroom/database';
import { VerdictWatch } from '@mailroom/documents';
import { Module } from '@nestjs/common';
import { APP_FILTER, APP_GUARD, APP_PIPE } from '@nestjs/core';
import { AccessGuard } from './access/access.guard';
import { MeController } from './access/me.controller';
import { TokenVerifier } from './access/oidc/token-verifier';
import { AuditController } from './audit/audit.controller';
import { AutomationsController } from './automations/automations.controller';
import { RunsController } from './automations/runs.controller';
import { TrialsController } from './automations/trials.controller';
import { DeliveriesModule } from './deliveries/deliveries.module';
import { ContentController } from './documents/content.controller';
import { DocumentsController } from './documents/documents.controller';
import { RetentionPolicyController } from './documents/retention-policy.controller';
import { HealthController } from './health.controller';
import { InputPipe } from './http/input';
import { ProblemFilter } from './http/problem.filter';
import { KeyedRequestsModule } from './idempotency/keyed-requests';
import { DiagnosisController } from './jobs/diagnosis.controller';
import { JobsController } from './jobs/jobs.controller';
import { LinksModule } from './links/links.module';
import { KindsController } from './outputs/kinds.controller';
import { OutputRequestsController } from './outputs/output-requests.controller';
import { OutputsController } from './outputs/outputs.controller';
import { PlatformModule } from './platform/platform.module';
import { ReportsModule } from './reports/reports.module';
import { StorageWatch } from './storage-watch';
import { AdmissionModule } from './uploads/admission.module';
import { ResumableUploadsController } from './uploads/resumable/resumable-uploads.controller';
import { UploadPolicyController } from './uploads/upload-policy.controller';
import { UploadsController } from './uploads/uploads.controller';

@Module({
  imports: [
    AdmissionModule,
    DeliveriesModule,
    KeyedRequestsModule,
    LinksModule,
    PlatformModule,
    ReportsModule,
  ],
  controllers: [
    UploadsController,
    ResumableUploadsController,
    UploadPolicyController,
    RetentionPolicyController,
    DocumentsController,
    ContentController,
    OutputsController,
    KindsController,
    OutputRequestsController,
    JobsController,
    DiagnosisController,
    AutomationsController,
    TrialsController,
    RunsController,
    AuditController,
    MeController,
    HealthController,
  ],
  providers: [
    StorageWatch,
    TokenVerifier,
    {
      provide: VerdictWatch,
      useFactory: (database: Database) => new VerdictWatch(database),
      inject: [Database],
    },
    // No global interceptor: with one, Nest passes every request through RxJS.
    { provide: APP_GUARD, useClass: AccessGuard },
    { provide: APP_PIPE, useClass: InputPipe },
    { provide: APP_FILTER, useClass: ProblemFilter },
  ],
})
export class ApiModule {}
