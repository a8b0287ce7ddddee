import { isUuid } from '@mailroom/database';
import type { Validator } from '@mailroom/documents';
import {
  Injectable,
  applyDecorators,
  type ArgumentMetadata,
  type PipeTransform,
  type Type,
} from '@nestjs/common';
import { ApiPropertyOptional } from '@nestjs/swagger';
import {
  IsOptional,
  ValidateBy,
  ValidateIf,
  getMetadataStorage,
  validateSync,
  type ValidationError,
} from 'class-validator';
import type { Request } from 'express';
import { BodyLimits } from './body-limits';
import { readJsonObject } from './json';
import { Problem, invalidField, type FieldError, type ProblemCode } from './problem';

/** A class-validator decorator whose message is the rule's own. */
export function Follows(
  validator: Validator,
  code: ProblemCode = 'invalid_request',
): PropertyDecorator {
  return ValidateBy(
    {
      name: 'follows',
      validator: {
        validate: (value) => validator(value) === undefined,
        defaultMessage: (failed) => `$property ${validator(failed?.value) ?? ''}`,
      },
    },
    { context: { code } },
  );
}

/** Unlike IsOptional, it lets no null through. */
export const IfGiven = (): PropertyDecorator => ValidateIf((_, value) => value !== undefined);

export const IsId = (code: ProblemCode = 'invalid_id'): PropertyDecorator =>
  Follows((id) => (isUuid(id) ? undefined : 'must be a UUID'), code);

export const IdFilter = (): PropertyDecorator =>
  applyDecorators(ApiPropertyOptional({ format: 'uuid' }), IsOptional(), IsId());

const FIELDS = new Map<Type, string[]>();

function fieldsOf(type: Type): string[] {
  let fields = FIELDS.get(type);
  if (fields === undefined) {
    const rules = getMetadataStorage().getTargetValidationMetadatas(type, '', true, false);
    fields = [...new Set(rules.map(({ propertyName }) => propertyName))].sort();
    FIELDS.set(type, fields);
  }
  return fields;
}

/**
 * Checks a client's object against a decorated class, and returns it as an instance. A property
 * named `field.NAME` admits every key that begins with `field.`.
 */
export function validated<Input extends object>(
  type: Type<Input>,
  given: object,
  place: string,
): Input {
  const known = fieldsOf(type);
  // Before any is copied, since a key such as __proto__ would change the instance itself.
  const isKnown = (name: string): boolean =>
    known.includes(name) || known.includes(name.replace(/\..+/s, '.NAME'));
  const unknown = Object.keys(given).find((name) => !isKnown(name));
  if (unknown !== undefined) {
    const shown = JSON.stringify(unknown.slice(0, 100));
    throw invalidField(
      unknown.slice(0, 100),
      'is not known',
      'unknown_field',
      `${place} has no field ${shown}. It takes: ${known.join(', ')}.`,
    );
  }

  const input = Object.assign(new type(), given);
  const errors = validateSync(input, { stopAtFirstError: true });
  const [error] = errors;
  if (error === undefined) return input;
  const code = (error.contexts?.follows as { code: ProblemCode } | undefined)?.code;
  throw new Problem(
    code ?? 'invalid_request',
    `${Object.values(error.constraints ?? {}).join('; ')}.`,
    undefined,
    errors.map(fieldError),
  );
}

/** Where class-validator's own words are a programmer's. */
const PLAIN_WORDS = new Map([
  ['must be a boolean value', 'must be true or false'],
  ['must be a string', 'must be text'],
  ['must be an array', 'must be a list'],
]);

function fieldError({ property: field, value, constraints = {} }: ValidationError): FieldError {
  if (value === undefined) return { field, message: 'is required' };
  const [sentence = ''] = Object.values(constraints);
  const said = sentence.startsWith(`${field} `) ? sentence.slice(field.length + 1) : sentence;
  return { field, message: PLAIN_WORDS.get(said) ?? said.replace(' the following values:', '') };
}

/** Says in which part of a body the problem lies. */
export function within<Result>(place: string, parse: () => Result): Result {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const inner = error.errors.map(({ field, message }) => ({
      field: `${place}.${field}`,
      message,
    }));
    const errors =
      inner.length > 0
        ? inner
        : [{ field: place, message: `is not valid: ${error.detail.replace(/\.$/, '')}` }];
    throw new Problem(error.code, `${place}: ${error.detail}`, undefined, errors);
  }
}

/** A body that can be validated only once it is merged with what is stored. */
export class MergePatch {
  constructor(readonly changes: Record<string, unknown>) {}
}

/**
 * Validates every `@Query()` and `@Body()` against its class. An unknown field is refused: ignored,
 * a mistyped filter would list everything. Nest's ValidationPipe would drop keys such as
 * `constructor` from a user's own fields.
 */
@Injectable()
export class InputPipe implements PipeTransform {
  constructor(private readonly limits: BodyLimits) {}

  transform(value: object, { type, metatype = Object }: ArgumentMetadata): object {
    if (type === 'body') return this.body(value as Request, metatype as Type<object>);
    if (type !== 'query') return value;
    if (Object.values(value).some(Array.isArray)) {
      throw new Problem('invalid_request', 'Give each query parameter only once.');
    }
    return validated(metatype as Type<object>, value, 'The query');
  }

  /** Pipes run after guards, so no body is invited or read for a caller who is refused. */
  private async body(unread: Request, type: Type<object>): Promise<object> {
    const given = await readJsonObject(unread, this.limits);
    return type === MergePatch ? new MergePatch(given) : validated(type, given, 'The body');
  }
}

export const IdPipe: PipeTransform<string, string> = {
  transform(value) {
    if (isUuid(value)) return value.toLowerCase();
    throw new Problem('invalid_id', 'The id in the path must be a UUID.');
  },
};

export const VersionNumberPipe: PipeTransform<string, number> = {
  transform(value) {
    if (/^[1-9]\d{0,8}$/.test(value)) return Number(value);
    throw new Problem('invalid_id', 'The version in the path must be a number from 1.');
  },
};
