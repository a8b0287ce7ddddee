import {
  DIAGNOSIS_CODES,
  EVENT_TYPES,
  JOB_ACTIONS,
  type DiagnosedJob,
  type Explanation,
} from '@mailroom/job-truth';
import { ApiProperty, ApiSchema } from '@nestjs/swagger';
import { JobJson, jobJson } from './job-json';

@ApiSchema({ name: 'Diagnosis' })
export class DiagnosisJson {
  @ApiProperty({ enum: DIAGNOSIS_CODES }) code!: string;
  @ApiProperty({ example: 'No scan worker is running.' }) summary!: string;
  @ApiProperty() nextStep!: string;
  @ApiProperty({ format: 'uuid' }) jobId!: string;
  @ApiProperty({ type: Date, nullable: true, description: 'When its backoff ends.' })
  until!: Date | null;
  @ApiProperty({ type: String, nullable: true, example: 'scanner' }) dependency!: string | null;
  @ApiProperty({ type: [String], description: 'The rules that did not finish.' })
  automationIds!: string[];
  @ApiProperty({ enum: JOB_ACTIONS, isArray: true, description: 'What to offer for the job.' })
  actions!: string[];
}

@ApiSchema({ name: 'DiagnosedJob' })
export class DiagnosedJobJson extends JobJson {
  @ApiProperty() diagnosis!: DiagnosisJson;
}

@ApiSchema({ name: 'TimelineEvent' })
class TimelineEventJson {
  @ApiProperty() at!: Date;
  @ApiProperty({ enum: EVENT_TYPES }) type!: string;
  @ApiProperty({ format: 'uuid' }) jobId!: string;
  @ApiProperty({ example: 'scan' }) kind!: string;
  @ApiProperty({ type: 'integer', nullable: true }) version!: number | null;
  @ApiProperty() summary!: string;
}

@ApiSchema({ name: 'Explanation' })
export class ExplanationJson {
  @ApiProperty({ description: 'Of the most pressing job.' }) diagnosis!: DiagnosisJson;
  @ApiProperty({ type: [TimelineEventJson], description: 'Oldest first.' })
  timeline!: TimelineEventJson[];
  @ApiProperty({ type: [DiagnosedJobJson], description: 'Oldest first.' })
  jobs!: DiagnosedJobJson[];
}

export function diagnosedJobJson({ job, diagnosis }: DiagnosedJob): DiagnosedJobJson {
  return Object.assign(jobJson(job), { diagnosis });
}

export function explanationJson({ diagnosis, timeline, jobs }: Explanation): ExplanationJson {
  return { diagnosis, timeline, jobs: jobs.map(diagnosedJobJson) };
}
