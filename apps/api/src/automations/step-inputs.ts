import { isPointer, templateFlaw, type Step } from '@mailroom/automation';
import {
  CLASSIFICATIONS,
  canonical,
  fieldsValidator,
  isObject,
  textValidator,
  type Classification,
  type Validator,
} from '@mailroom/documents';
import type { Type } from '@nestjs/common';
import { ApiProperty, ApiPropertyOptional, ApiSchema, getSchemaPath } from '@nestjs/swagger';
import { Allow, IsIn } from 'class-validator';
import { canonicalTag, tagValidator } from '../documents/validators';
import { Follows, IfGiven, IsId, validated, within } from '../http/input';
import { Problem } from '../http/problem';
import { ANY_JSON } from '../http/schemas';

export const pointerValidator: Validator = (value) =>
  typeof value === 'string' && value.length <= 255 && isPointer(value)
    ? undefined
    : 'must be a JSON Pointer of up to 255 characters, such as /total, with ~0 for ~ and ~1 for /';

@ApiSchema({ name: 'AddTagStep' })
class AddTag {
  @ApiProperty({ type: String, enum: ['add_tag'] }) @Allow() type!: 'add_tag';
  @ApiProperty() @Follows(tagValidator) tag!: string;

  step(): Step {
    return { type: this.type, tag: canonicalTag(this.tag) };
  }
}

@ApiSchema({ name: 'RemoveTagStep' })
class RemoveTag {
  @ApiProperty({ type: String, enum: ['remove_tag'] }) @Allow() type!: 'remove_tag';
  @ApiProperty() @Follows(tagValidator) tag!: string;

  step(): Step {
    return { type: this.type, tag: canonicalTag(this.tag) };
  }
}

@ApiSchema({ name: 'SetFieldStep', description: 'Has one of `value`, `pattern` and `from`.' })
class SetField {
  @ApiProperty({ type: String, enum: ['set_field'] }) @Allow() type!: 'set_field';
  @ApiProperty() @Follows(textValidator(255)) field!: string;

  @ApiPropertyOptional({
    description: 'Any JSON, merged as a patch would be. Null removes the field.',
    ...ANY_JSON,
  })
  @Follows((value) => fieldsValidator({ value }))
  value?: unknown;

  @ApiPropertyOptional({ description: 'RE2. The first group of its first match in the text.' })
  @IfGiven()
  @Follows(textValidator(500))
  pattern?: string;

  @ApiPropertyOptional({ description: 'A JSON Pointer into the output.' })
  @IfGiven()
  @Follows(pointerValidator)
  from?: string;

  step(): Step {
    const { type, field, value, pattern, from } = this;
    if ([value, pattern, from].filter((source) => source !== undefined).length !== 1) {
      throw new Problem('invalid_request', 'set_field takes one of value, pattern and from.');
    }
    if (from !== undefined) return { type, field, from };
    return { type, field, ...(pattern ? { pattern: canonical(pattern) } : { value }) };
  }
}

@ApiSchema({ name: 'RenameStep' })
class Rename {
  @ApiProperty({ type: String, enum: ['rename'] }) @Allow() type!: 'rename';

  @ApiProperty({
    description:
      'The new name, with any of `{name}`, `{stem}`, `{extension}`, `{fields/POINTER}` and `{output/POINTER}`.',
  })
  @Follows((value) => textValidator(500)(value) ?? templateFlaw(value as string))
  template!: string;

  step(): Step {
    return { type: this.type, template: this.template };
  }
}

@ApiSchema({ name: 'RunStep' })
class Run {
  @ApiProperty({ type: String, enum: ['run'] }) @Allow() type!: 'run';
  @ApiProperty({ description: "A worker's kind." }) @Follows(textValidator(40)) kind!: string;

  step(): Step {
    return { type: this.type, kind: this.kind };
  }
}

@ApiSchema({ name: 'ClassifyStep' })
class Classify {
  @ApiProperty({ type: String, enum: ['classify'] }) @Allow() type!: 'classify';

  @ApiProperty({ type: String, enum: CLASSIFICATIONS })
  @IsIn(CLASSIFICATIONS)
  classification!: Classification;

  step(): Step {
    return { type: this.type, classification: this.classification };
  }
}

@ApiSchema({ name: 'DeliverStep' })
class Deliver {
  @ApiProperty({ type: String, enum: ['deliver'] }) @Allow() type!: 'deliver';

  @ApiPropertyOptional({
    format: 'uuid',
    description:
      "A webhook. A workspace's rule needs it. The platform's has none, and delivers to the platform's webhook.",
  })
  @IfGiven()
  @IsId('invalid_request')
  destinationId?: string;

  step(): Step {
    return { type: this.type, destinationId: this.destinationId?.toLowerCase() };
  }
}

const STEP_TYPES = new Map<unknown, Type<{ step(): Step }>>([
  ['add_tag', AddTag],
  ['remove_tag', RemoveTag],
  ['set_field', SetField],
  ['rename', Rename],
  ['run', Run],
  ['classify', Classify],
  ['deliver', Deliver],
]);

export const STEP_MODELS = [...STEP_TYPES.values()];
export const STEP_SCHEMA = { oneOf: STEP_MODELS.map((model) => ({ $ref: getSchemaPath(model) })) };

export function parseStep(given: unknown, index: number): Step {
  return within(`steps[${index}]`, () => {
    const type = isObject(given) ? STEP_TYPES.get(given.type) : undefined;
    if (type) return validated(type, given as object, 'This step').step();
    const types = [...STEP_TYPES.keys()].join(', ');
    throw new Problem('invalid_request', `a step is an object whose type is one of ${types}.`);
  });
}
