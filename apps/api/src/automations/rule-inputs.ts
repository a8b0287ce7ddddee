import {
  CONDITION_NAMES,
  MAX_STEPS,
  VERSION_TRIGGERS,
  isTrigger,
  type Rule,
  type Trigger,
} from '@mailroom/automation';
import { canonical, isObject, textValidator } from '@mailroom/documents';
import {
  ApiProperty,
  ApiPropertyOptional,
  ApiSchema,
  OmitType,
  PartialType,
  getSchemaPath,
} from '@nestjs/swagger';
import { IsBoolean, IsObject, IsOptional } from 'class-validator';
import { Follows, IfGiven, IsId, within } from '../http/input';
import { ConditionsBody, parseConditions } from './condition-inputs';
import { STEP_SCHEMA, parseStep } from './step-inputs';

const TRIGGERS = [...VERSION_TRIGGERS, 'output.KIND', 'output_unavailable.KIND'].join(', ');
export const TRIGGER_SCHEMA = { type: String, description: `One of ${TRIGGERS}.` };

@ApiSchema({ name: 'NewAutomation' })
export class RuleBody {
  @ApiProperty() @Follows(textValidator(255)) name!: string;

  @ApiProperty(TRIGGER_SCHEMA)
  @Follows((value) => (isTrigger(value) ? undefined : `must be one of ${TRIGGERS}`))
  trigger!: Trigger;

  @ApiPropertyOptional({ type: ConditionsBody }) @IsOptional() @IsObject() when?: object | null;

  @ApiProperty({ type: 'array', items: STEP_SCHEMA, minItems: 1, maxItems: MAX_STEPS })
  @Follows((value) =>
    Array.isArray(value) && value.length > 0 && value.length <= MAX_STEPS
      ? undefined
      : `must be a list of 1 to ${MAX_STEPS} steps`,
  )
  steps!: unknown[];

  @ApiPropertyOptional({ description: 'True unless given.' })
  @IfGiven()
  @IsBoolean()
  enabled?: boolean;

  @ApiPropertyOptional({ description: 'Also run for a rescan of bytes that were already clean.' })
  @IfGiven()
  @IsBoolean()
  includeRescans?: boolean;
}

// Nulls may stand at any depth, so these have no closer shape.
const OBJECT = { allOf: [{}] };
const PATCHED_AS: Record<string, object> = {
  size: OBJECT,
  fields: OBJECT,
  output: OBJECT,
  any: { type: 'array', items: { $ref: getSchemaPath(ConditionsBody) } },
  not: OBJECT,
};

@ApiSchema({ name: 'AutomationPatch' })
export class RulePatchBody extends PartialType(OmitType(RuleBody, ['when'] as const)) {
  @ApiPropertyOptional({
    type: 'object',
    nullable: true,
    description: 'Merged with the stored conditions. Null removes one, or all.',
    properties: Object.fromEntries(
      CONDITION_NAMES.map((name) => [
        name,
        { ...(PATCHED_AS[name] ?? { type: 'string' }), nullable: true },
      ]),
    ),
  })
  when?: object | null;
}

@ApiSchema({ name: 'TrialRequest' })
export class TrialBody {
  @ApiProperty({ format: 'uuid' }) @IsId('invalid_request') documentId!: string;
}

@ApiSchema({ name: 'UnsavedTrialRequest' })
export class UnsavedTrialBody extends TrialBody {
  @ApiProperty({ type: RuleBody })
  @Follows((value) => (isObject(value) ? undefined : 'must be a rule, as it would be saved'))
  automation!: object;
}

export function parseRule(body: RuleBody): Rule {
  return {
    name: canonical(body.name),
    trigger: body.trigger,
    when: within('when', () => parseConditions(body.when ?? {})),
    steps: body.steps.map(parseStep),
    enabled: body.enabled ?? true,
    includeRescans: body.includeRescans ?? false,
  };
}
