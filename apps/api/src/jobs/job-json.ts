import { JOB_STATUSES, type JobSummary } from '@mailroom/job-truth';
import { ApiProperty, ApiSchema } from '@nestjs/swagger';
import { TIME_OR_NULL } from '../http/schemas';

const ID_OR_NULL = { type: String, format: 'uuid', nullable: true };

@ApiSchema({ name: 'JobError' })
class JobErrorJson {
  @ApiProperty({ example: 'scanner_unavailable' }) category!: string;
}

@ApiSchema({ name: 'JobDeferral' })
class JobDeferralJson {
  @ApiProperty({ example: 'rate_limited' }) reason!: string;
  @ApiProperty() until!: Date;
}

@ApiSchema({ name: 'Job' })
export class JobJson {
  @ApiProperty({ format: 'uuid' }) id!: string;
  @ApiProperty({ example: 'scan' }) kind!: string;
  @ApiProperty({ enum: JOB_STATUSES }) status!: string;
  @ApiProperty({ type: 'integer' }) attempts!: number;
  @ApiProperty({ type: 'integer' }) maxAttempts!: number;
  @ApiProperty({ type: JobErrorJson, nullable: true }) lastError!: JobErrorJson | null;
  @ApiProperty({
    type: JobDeferralJson,
    nullable: true,
    description: 'Set while its worker has put it off.',
  })
  deferred!: JobDeferralJson | null;
  @ApiProperty({ format: 'uuid' }) correlationId!: string;
  @ApiProperty(ID_OR_NULL) documentId!: string | null;
  @ApiProperty(ID_OR_NULL) versionId!: string | null;
  @ApiProperty({ ...ID_OR_NULL, description: 'The job that this one tries again.' }) retryOf!:
    string | null;
  @ApiProperty() createdAt!: Date;
  @ApiProperty(TIME_OR_NULL) startedAt!: Date | null;
  @ApiProperty(TIME_OR_NULL) finishedAt!: Date | null;
  @ApiProperty({ ...TIME_OR_NULL, description: 'When it was retried, or its alert dismissed.' })
  resolvedAt!: Date | null;
}

export function jobJson(job: JobSummary): JobJson {
  const { id, kind, status, attempts, maxAttempts, lastErrorCategory: category } = job;
  const { correlationId, documentId, versionId, retryOf } = job;
  const { createdAt, startedAt, finishedAt, resolvedAt, deferReason: reason, dueAt } = job;
  return {
    id,
    kind,
    status,
    attempts,
    maxAttempts,
    lastError: category === null ? null : { category },
    deferred: status === 'queued' && reason !== null ? { reason, until: dueAt } : null,
    correlationId,
    documentId,
    versionId,
    retryOf,
    createdAt,
    startedAt,
    finishedAt,
    resolvedAt,
  };
}
