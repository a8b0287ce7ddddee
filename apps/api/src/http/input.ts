import { isUuid } from '@mailroom/database';
import { Injectable, type ArgumentMetadata, type PipeTransform, type Type } from '@nestjs/common';
import { ValidateBy, getMetadataStorage, validateSync } from 'class-validator';
import { Problem, type ProblemCode } from './problem';

/** Says what is wrong with a value, worded to follow its name, or nothing if it is fine. */
export type Rule = (value: unknown) => string | undefined;

/** A class-validator decorator whose message is the rule's own. */
export function Follows(rule: Rule, code: ProblemCode = 'invalid_request'): PropertyDecorator {
  return ValidateBy(
    {
      name: 'follows',
      validator: {
        validate: (value) => rule(value) === undefined,
        defaultMessage: (failed) => `$property ${rule(failed?.value) ?? ''}`,
      },
    },
    { context: { code } },
  );
}

/** Checks a client's object against a decorated class, and returns it as an instance. */
export function validated<Input extends object>(
  type: Type<Input>,
  given: object,
  place: string,
): Input {
  const rules = getMetadataStorage().getTargetValidationMetadatas(type, '', true, false);
  const known = [...new Set(rules.map(({ propertyName }) => propertyName))].sort();
  // Before any is copied, since a key such as __proto__ would change the instance itself.
  const unknown = Object.keys(given).find((name) => !known.includes(name));
  if (unknown !== undefined) {
    const shown = JSON.stringify(unknown.slice(0, 100));
    throw new Problem(
      'unknown_field',
      `${place} has no field ${shown}. It takes: ${known.join(', ')}.`,
    );
  }

  const input = Object.assign(new type(), given);
  const [error] = validateSync(input, { stopAtFirstError: true });
  if (error === undefined) return input;
  const code = (error.contexts?.follows as { code: ProblemCode } | undefined)?.code;
  throw new Problem(
    code ?? 'invalid_request',
    `${Object.values(error.constraints ?? {}).join('; ')}.`,
  );
}

/** Validates every `@Query()` class. A mistyped filter is refused: ignored, it would list everything. */
@Injectable()
export class QueryPipe implements PipeTransform {
  transform(value: object, { type, metatype }: ArgumentMetadata): object {
    if (type !== 'query' || metatype === undefined) return value;
    if (Object.values(value).some(Array.isArray)) {
      throw new Problem('invalid_request', 'Give each query parameter only once.');
    }
    return validated(metatype as Type<object>, value, 'The query');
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
