import {
  MAX_STEPS,
  TRIGGERS,
  matchers,
  readsText,
  type Conditions,
  type Rule,
  type Trigger,
} from '@mailroom/automation';
import { isObject } from '@mailroom/documents';
import { FACTS } from '@mailroom/job-truth';
import {
  ApiProperty,
  ApiPropertyOptional,
  ApiSchema,
  OmitType,
  PartialType,
} from '@nestjs/swagger';
import { IsBoolean, IsIn, IsObject, IsOptional } from 'class-validator';
import { canonical, canonicalTag, tagValidator, textValidator } from '../documents/validators';
import { Follows, IfGiven, IsId, validated } from '../http/input';
import { Problem } from '../http/problem';
import { STEP_SCHEMA, parseStep, within } from './step-inputs';

const MEDIA_TYPE = /^[\w.+*-]{1,63}\/[\w.+*-]{1,127}$/;
const CONDITIONS: (keyof Conditions)[] = ['nameMatches', 'contentType', 'textContains', 'hasTag'];

@ApiSchema({ name: 'AutomationConditions', description: 'All that are given must hold.' })
export class ConditionsBody {
  @ApiPropertyOptional({ description: 'A glob for the whole name, in any case.' })
  @IfGiven()
  @Follows(textValidator(255))
  nameMatches?: string;

  @ApiPropertyOptional({ description: 'Such as `application/pdf` or `image/*`.' })
  @IfGiven()
  @Follows((value) =>
    typeof value === 'string' && MEDIA_TYPE.test(value)
      ? undefined
      : 'must be a media type, such as application/pdf or image/*',
  )
  contentType?: string;

  @ApiPropertyOptional({ description: 'A phrase, in any case and across line breaks.' })
  @IfGiven()
  @Follows(textValidator(255))
  textContains?: string;

  @ApiPropertyOptional()
  @IfGiven()
  @Follows(tagValidator)
  hasTag?: string;

  conditions(): Conditions {
    const { nameMatches, contentType, textContains, hasTag } = this;
    return {
      nameMatches: nameMatches && canonical(nameMatches),
      contentType,
      textContains,
      hasTag: hasTag && canonicalTag(hasTag),
    };
  }
}

@ApiSchema({ name: 'NewAutomation' })
export class RuleBody {
  @ApiProperty() @Follows(textValidator(255)) name!: string;
  @ApiProperty({ type: String, enum: TRIGGERS }) @IsIn(TRIGGERS) trigger!: Trigger;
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

@ApiSchema({ name: 'AutomationPatch' })
export class RulePatchBody extends PartialType(OmitType(RuleBody, ['when'] as const)) {
  @ApiPropertyOptional({
    type: 'object',
    nullable: true,
    description: 'Merged with the stored conditions. Null removes one, or all.',
    properties: Object.fromEntries(
      CONDITIONS.map((name) => [name, { type: 'string', nullable: true }]),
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

export async function parseRule(
  body: RuleBody,
  workspaceId: string,
  signal: AbortSignal,
): Promise<Rule> {
  const steps = body.steps.map(parseStep);
  const rule = {
    name: canonical(body.name),
    trigger: body.trigger,
    when: within('when', () => validated(ConditionsBody, body.when ?? {}, 'It').conditions()),
    steps,
    enabled: body.enabled ?? true,
    includeRescans: body.includeRescans ?? false,
  };
  if (readsText(rule) && rule.trigger !== FACTS.textExtracted) {
    throw new Problem(
      'invalid_request',
      `${rule.trigger} comes with no text. For textContains or a pattern, use the trigger ${FACTS.textExtracted}.`,
    );
  }
  await requireCompilable(rule, workspaceId, signal);
  return rule;
}

/** Compiling one pattern can take half a second, so a matcher process does it. */
function requireCompilable(
  { when, steps }: Rule,
  workspaceId: string,
  signal: AbortSignal,
): Promise<void> {
  const refuse = (place: string, flaw: string | undefined): void => {
    if (flaw !== undefined) throw new Problem('invalid_request', `${place} ${flaw}.`);
  };
  return matchers.use(workspaceId, signal, async (matcher) => {
    for (const [index, step] of steps.entries()) {
      if ('pattern' in step)
        refuse(`steps[${index}]: pattern`, await matcher.patternFlaw(step.pattern));
    }
    if (when.nameMatches) refuse('when: nameMatches', await matcher.globFlaw(when.nameMatches));
  });
}
