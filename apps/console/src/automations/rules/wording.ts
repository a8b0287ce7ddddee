import type { StepOutcome, Trial } from '@mailroom/client';
import { kindName } from '../../jobs/job';
import { formatNumber } from '../../ui/format';
import { BLOCKED_TRIGGER, CLEAN_TRIGGER, TEXT_TRIGGER } from './draft';
import type { Condition, Group } from './draft-conditions';

export const TRIGGERS: Record<string, string> = {
  [CLEAN_TRIGGER]: 'A file is found clean',
  [TEXT_TRIGGER]: 'A file’s text has been read',
  [BLOCKED_TRIGGER]: 'A file is blocked',
};

export function describeTrigger(trigger: string): string {
  const [, unavailable, kind] = /^output(_unavailable)?\.(.+)/.exec(trigger) ?? [];
  if (kind === undefined) return TRIGGERS[trigger] ?? trigger;
  return `${kindName(kind)}: its output is ${unavailable ? 'unavailable' : 'stored'}`;
}

export const COMPARISONS = { equals: 'is', gte: 'is at least', lte: 'is at most' };
export const TESTS = { ...COMPARISONS, present: 'has a value', missing: 'is missing' };

export const UNMET: Record<Trial['unmet'][number], string> = {
  trigger: 'Its trigger has not happened to the document’s current version.',
  nameMatches: 'The name does not match.',
  contentType: 'The file is of another type.',
  textContains: 'The text does not contain the phrase.',
  hasTag: 'The document does not have the tag.',
  size: 'The file is of another size.',
  reason: 'The reason is another.',
  fields: 'The fields do not pass their tests.',
  output: 'The output does not pass its tests.',
  any: 'None of the alternatives holds.',
  not: 'What must not hold does.',
};

export const STEP_REASONS: Record<NonNullable<StepOutcome['reason']>, string> = {
  no_match: 'The pattern found nothing.',
  superseded: 'A later upload is clean, so this one fills in nothing.',
  no_value: 'There is no value there.',
  already_run: 'Running it again could go on without end.',
  invalid_value: 'The value is nested too deep, or holds too large a number.',
  invalid_name: 'The result is not a name that a document may have.',
  kind_unavailable: 'That worker is disabled or removed.',
  too_many_tags: 'The document has as many tags as it may.',
  fields_too_large: 'The document’s fields would be too large.',
  match_too_long: 'The match is longer than 1,000 characters.',
  time_limit: 'The rule’s patterns took too long to search the text.',
  destination_unavailable: 'The webhook is not approved.',
};

export const showValue = (value: unknown): string =>
  typeof value === 'string' ? `“${value}”` : JSON.stringify(value);

export function describeStep(step: StepOutcome['step'], nameOf: (id: string) => string): string {
  switch (step.type) {
    case 'add_tag':
      return `Add the tag “${step.tag}”`;
    case 'remove_tag':
      return `Remove the tag “${step.tag}”`;
    case 'rename':
      return `Rename to “${step.template}”`;
    case 'run':
      return `Run the worker “${kindName(step.kind)}”`;
    case 'classify':
      return `Classify as ${step.classification}`;
    case 'deliver':
      return `Deliver to ${nameOf(step.destinationId ?? '')}`;
    case 'set_field':
      if (step.pattern !== undefined) return `Fill in “${step.field}” from the text`;
      if (step.from !== undefined) return `Fill in “${step.field}” from ${inOutput(step.from)}`;
      if (step.value === null) return `Remove the field “${step.field}”`;
      return `Set “${step.field}” to ${showValue(step.value)}`;
  }
}

const inOutput = (pointer: string): string =>
  pointer ? `the output’s “${pointer}”` : 'the output';

const PHRASES = {
  nameMatches: 'the name matches',
  contentType: 'the type is',
  textContains: 'the text contains',
  hasTag: 'it has the tag',
  reason: 'the reason is',
};

function describeCondition(row: Condition): string {
  switch (row.kind) {
    case 'size':
      return `the size ${COMPARISONS[row.test]} ${formatNumber(Number(row.bytes))} bytes`;
    case 'fields':
    case 'output': {
      const subject = row.kind === 'output' ? inOutput(row.pointer) : `the field “${row.pointer}”`;
      const { type, text } = row.literal;
      const value = row.test in COMPARISONS ? ` ${type === 'text' ? showValue(text) : text}` : '';
      return `${subject} ${TESTS[row.test]}${value}`;
    }
    case 'any':
      return `(${row.choices.map(({ item }) => describeConditions(item)).join(', or ')})`;
    case 'not':
      return `not (${describeConditions(row.group)})`;
    default:
      return `${PHRASES[row.kind]} ${showValue(row.text)}`;
  }
}

export const describeConditions = (group: Group): string =>
  group.map(({ item }) => describeCondition(item)).join(' and ');
