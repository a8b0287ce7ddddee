import {
  CONDITION_NAMES,
  RUN_STATUSES,
  STEP_REASONS,
  ruleOf,
  type AutomationSummary,
  type Conditions,
  type RunSummary,
  type Step,
} from '@mailroom/automation';
import { ApiProperty, ApiPropertyOptional, ApiSchema, PickType } from '@nestjs/swagger';
import { DeliveryProgressJson } from '../deliveries/delivery-json';
import { DocumentJson } from '../documents/document-json';
import { ANY_JSON, ID } from '../http/schemas';
import { ConditionsBody } from './condition-inputs';
import { TRIGGER_SCHEMA } from './rule-inputs';
import { STEP_SCHEMA } from './step-inputs';

@ApiSchema({ name: 'Automation' })
export class AutomationJson {
  @ApiProperty(ID) id!: string;
  @ApiProperty() name!: string;
  @ApiProperty(TRIGGER_SCHEMA) trigger!: string;
  @ApiProperty({ type: ConditionsBody }) when!: Conditions;
  @ApiProperty({ type: 'array', items: STEP_SCHEMA }) steps!: Step[];
  @ApiProperty() enabled!: boolean;
  @ApiProperty() includeRescans!: boolean;
  @ApiProperty({
    type: 'integer',
    description: "1 runs first. The platform's rules run before a workspace's.",
  })
  position!: number;
  @ApiProperty({ type: 'integer', description: 'Also the ETag.' }) revision!: number;
  @ApiProperty() createdAt!: Date;
  @ApiProperty() updatedAt!: Date;
}

@ApiSchema({ name: 'StepOutcome' })
class StepOutcomeJson {
  @ApiProperty(STEP_SCHEMA) step!: Step;
  @ApiProperty({ enum: ['applied', 'unchanged', 'skipped', 'failed'] }) outcome!: string;
  @ApiPropertyOptional({ enum: STEP_REASONS }) reason?: string;
  @ApiPropertyOptional({
    ...ANY_JSON,
    description: 'What a pattern found, what was copied from the output, or the new name.',
  })
  value?: unknown;
  @ApiPropertyOptional(ID) deliveryId?: string;
  @ApiPropertyOptional({ description: "In a workspace's runs: where that delivery stands now." })
  delivery?: DeliveryProgressJson;
}

@ApiSchema({ name: 'AutomationRun' })
export class RunJson {
  @ApiProperty(ID) id!: string;
  @ApiProperty(ID) automationId!: string;
  @ApiProperty() automationName!: string;
  @ApiProperty({ type: 'integer' }) automationRevision!: number;
  @ApiProperty({ description: "The platform's rule, whose name and steps are not shown." })
  byPlatform!: boolean;
  @ApiProperty(ID) documentId!: string;
  @ApiProperty(ID) versionId!: string;
  @ApiProperty({ type: 'integer' }) versionNumber!: number;
  @ApiProperty(TRIGGER_SCHEMA) trigger!: string;
  @ApiProperty({ enum: RUN_STATUSES, description: 'Failed if any step did.' }) status!: string;
  @ApiProperty({ type: [StepOutcomeJson] }) steps!: StepOutcomeJson[];
  @ApiProperty({ ...ID, description: 'The job may have aged out.' }) jobId!: string;
  @ApiProperty(ID) correlationId!: string;
  @ApiProperty() createdAt!: Date;
}

@ApiSchema({ name: 'TrialDocument' })
class LabelsJson extends PickType(DocumentJson, ['name', 'classification', 'tags', 'fields']) {}

@ApiSchema({ name: 'TrialDelivery' })
class TrialDeliveryJson {
  @ApiProperty(ID) destinationId!: string;
  @ApiProperty({ type: 'object', additionalProperties: true }) body!: unknown;
}

@ApiSchema({ name: 'Trial' })
export class TrialJson {
  @ApiProperty() matches!: boolean;

  @ApiProperty({
    isArray: true,
    enum: ['trigger', ...CONDITION_NAMES],
    description: 'Why it does not match. `trigger`: that has not happened to the current version.',
  })
  unmet!: string[];

  @ApiProperty({ type: [StepOutcomeJson] }) steps!: StepOutcomeJson[];
  @ApiProperty({ description: 'As the steps would leave it.' }) document!: LabelsJson;
  @ApiProperty({ type: [TrialDeliveryJson] }) deliveries!: TrialDeliveryJson[];
}

export function automationJson(row: AutomationSummary): AutomationJson {
  const { id, revision, createdAt, updatedAt } = row;
  return { id, ...ruleOf(row), position: row.runOrder, revision, createdAt, updatedAt };
}

export function runJson(run: RunSummary): RunJson {
  return {
    id: run.id,
    automationId: run.automationId,
    automationName: run.automationName,
    automationRevision: run.automationRevision,
    byPlatform: run.byPlatform,
    documentId: run.documentId,
    versionId: run.versionId,
    versionNumber: run.versionNumber,
    trigger: run.fact,
    status: run.status,
    jobId: run.jobId,
    correlationId: run.correlationId,
    createdAt: run.createdAt,
    steps: JSON.parse(run.steps) as StepOutcomeJson[],
  };
}
