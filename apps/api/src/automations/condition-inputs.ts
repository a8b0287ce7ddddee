import {
  MAX_NESTED_GROUPS,
  MAX_NESTING,
  MAX_POINTERS,
  groupsOf,
  type Conditions,
  type ValueTest,
} from '@mailroom/automation';
import {
  canonical,
  fieldsValidator,
  isObject,
  textValidator,
  type Validator,
} from '@mailroom/documents';
import { ApiExtraModels, ApiPropertyOptional, ApiSchema, getSchemaPath } from '@nestjs/swagger';
import { IsBoolean, IsInt, IsObject, Min } from 'class-validator';
import { canonicalTag, tagValidator } from '../documents/validators';
import { Follows, IfGiven, validated, within } from '../http/input';
import { Problem } from '../http/problem';
import { ANY_JSON } from '../http/schemas';
import { pointerValidator } from './step-inputs';

const MEDIA_TYPE = /^[\w.+*-]{1,63}\/[\w.+*-]{1,127}$/;
const BOUND = { oneOf: [{ type: 'number' }, { type: 'string' }] };

const boundValidator: Validator = (value) =>
  Number.isFinite(value) || textValidator(255)(value) === undefined
    ? undefined
    : 'must be a number, or a string such as a date';

@ApiSchema({ name: 'ValueTest', description: 'All that are given must hold.' })
class ValueTestBody {
  @ApiPropertyOptional({ oneOf: ANY_JSON.oneOf })
  @Follows((value) =>
    value === null ? 'cannot be null. Use "exists": false' : fieldsValidator({ value }),
  )
  equals?: unknown;

  @ApiPropertyOptional(BOUND) @IfGiven() @Follows(boundValidator) gte?: number | string;
  @ApiPropertyOptional(BOUND) @IfGiven() @Follows(boundValidator) lte?: number | string;

  @ApiPropertyOptional({ description: 'Null counts as absent.' })
  @IfGiven()
  @IsBoolean()
  exists?: boolean;
}

@ApiSchema({ name: 'SizeTest', description: 'In bytes.' })
class SizeTestBody {
  @ApiPropertyOptional({ type: 'integer' }) @IfGiven() @Min(0) @IsInt() equals?: number;
  @ApiPropertyOptional({ type: 'integer' }) @IfGiven() @Min(0) @IsInt() gte?: number;
  @ApiPropertyOptional({ type: 'integer' }) @IfGiven() @Min(0) @IsInt() lte?: number;
}

const BY_POINTER = {
  type: 'object',
  additionalProperties: { $ref: getSchemaPath(ValueTestBody) },
  description: 'A test for each JSON Pointer or bare name.',
} as const;

const byPointerValidator: Validator = (value) => {
  const pointers = isObject(value) ? Object.keys(value) : [];
  if (pointers.length === 0 || pointers.length > MAX_POINTERS) {
    return `must have 1 to ${MAX_POINTERS} tests, such as {"/total": {"gte": 100}}`;
  }
  const flaw = pointers.map(pointerValidator).find(Boolean);
  return flaw && `has a key that ${flaw}`;
};

@ApiExtraModels(ValueTestBody)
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

  @ApiPropertyOptional({ type: SizeTestBody }) @IfGiven() @IsObject() size?: object;

  @ApiPropertyOptional({ description: 'Of a verdict, or of an unavailable output.' })
  @IfGiven()
  @Follows(textValidator(64))
  reason?: string;

  @ApiPropertyOptional(BY_POINTER) @IfGiven() @Follows(byPointerValidator) fields?: object;
  @ApiPropertyOptional(BY_POINTER) @IfGiven() @Follows(byPointerValidator) output?: object;

  @ApiPropertyOptional({ type: () => [ConditionsBody], description: 'At least one must hold.' })
  @IfGiven()
  @Follows((value) =>
    Array.isArray(value) && value.length > 0 ? undefined : 'must be a list of conditions',
  )
  any?: unknown[];

  @ApiPropertyOptional({ type: () => ConditionsBody, description: 'They must not all hold.' })
  @IfGiven()
  @IsObject()
  not?: object;
}

export function parseConditions(given: object): Conditions {
  const when = parseGroup(given, 0);
  if (groupsOf(when).length - 1 <= MAX_NESTED_GROUPS) return when;
  throw new Problem(
    'invalid_request',
    `any and not hold at most ${MAX_NESTED_GROUPS} sets of conditions in all.`,
  );
}

function parseGroup(given: object, depth: number): Conditions {
  if (depth > MAX_NESTING) {
    throw new Problem('invalid_request', `any and not nest at most ${MAX_NESTING} deep.`);
  }
  const body = validated(ConditionsBody, given, 'It');
  const { nameMatches, hasTag, size, fields, output, any, not } = body;
  const nested = (place: string, inner: unknown): Conditions =>
    within(place, () => parseGroup(filled(inner, 'a condition'), depth + 1));
  return {
    nameMatches: nameMatches && canonical(nameMatches),
    contentType: body.contentType,
    textContains: body.textContains,
    hasTag: hasTag && canonicalTag(hasTag),
    size:
      size &&
      within('size', () => validated(SizeTestBody, filled(size, 'equals, gte or lte'), 'It')),
    reason: body.reason,
    fields: fields && parseTests('fields', fields),
    output: output && parseTests('output', output),
    any: any?.map((choice, index) => nested(`any[${index}]`, choice)),
    not: not && nested('not', not),
  };
}

function parseTests(place: string, byPointer: object): Record<string, ValueTest> {
  const parse = (test: unknown): ValueTest =>
    validated(ValueTestBody, filled(test, 'equals, gte, lte or exists'), 'It');
  return Object.fromEntries(
    Object.entries(byPointer).map(([pointer, test]) => [
      pointer,
      within(`${place}[${JSON.stringify(pointer)}]`, () => parse(test)),
    ]),
  );
}

/** An empty one would always hold, which nobody means. */
function filled(given: unknown, wanted: string): object {
  if (isObject(given) && Object.keys(given).length > 0) return given;
  throw new Problem('invalid_request', `it must be an object with ${wanted}.`);
}
