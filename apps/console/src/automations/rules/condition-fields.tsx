import type { ReactNode } from 'react';
import { Select } from '../../ui/choices';
import { Field } from '../../ui/controls';
import { formatBytes } from '../../ui/format';
import { CONDITION_LABELS, type Condition, type ValueCondition } from './draft-conditions';
import { LiteralFields, TextField } from './form-parts';
import { BLANK_LITERAL } from './literal';
import { COMPARISONS, TESTS } from './wording';

const HINTS = {
  nameMatches: 'Such as *.pdf or {invoice,bill}-*.',
  contentType: 'Such as application/pdf or image/*.',
  textContains: 'A phrase, in any case.',
  hasTag: 'Exactly this tag.',
  reason: 'Its code, such as encrypted or malware_found.',
};

export const POINTER_HINT =
  'A name such as total, or a path such as /lines/0/sku. Empty means all of it.';

interface Props<Given> {
  row: Given;
  onChange: (row: Condition) => void;
}

export function ConditionFields({
  row,
  onChange,
}: Props<Exclude<Condition, { kind: 'any' | 'not' }>>): ReactNode {
  switch (row.kind) {
    case 'fields':
    case 'output':
      return <ValueFields row={row} onChange={onChange} />;
    case 'size':
      return (
        <>
          <Field label="Test">
            <Select
              options={COMPARISONS}
              value={row.test}
              onChange={(test) => onChange({ ...row, test })}
            />
          </Field>
          <TextField
            label="Bytes"
            hint={row.bytes === '' ? 'A megabyte is 1000000.' : formatBytes(Number(row.bytes))}
            type="number"
            min={0}
            value={row.bytes}
            onChange={(bytes) => onChange({ ...row, bytes })}
          />
        </>
      );
    default:
      return (
        <TextField
          label={CONDITION_LABELS[row.kind]}
          hint={HINTS[row.kind]}
          value={row.text}
          onChange={(text) => onChange({ ...row, text })}
        />
      );
  }
}

const isOrdering = (test: ValueCondition['test']): boolean => test === 'gte' || test === 'lte';

function ValueFields({ row, onChange }: Props<ValueCondition>): ReactNode {
  // As text, "9" would be more than "100". So a bound that is not typed yet starts as a number.
  function chooseTest(test: ValueCondition['test']): void {
    const { type, text } = row.literal;
    const fits = type === 'number' || (type === 'text' && text !== '');
    const asNumber = isOrdering(test) && !fits;
    onChange({
      ...row,
      test,
      literal: asNumber ? { ...BLANK_LITERAL, type: 'number' } : row.literal,
    });
  }

  return (
    <>
      <TextField
        label={row.kind === 'fields' ? 'Field' : 'Place in the output'}
        hint={POINTER_HINT}
        required={false}
        value={row.pointer}
        onChange={(pointer) => onChange({ ...row, pointer })}
      />
      <Field label="Test">
        <Select options={TESTS} value={row.test} onChange={chooseTest} />
      </Field>
      {row.test in COMPARISONS && (
        <LiteralFields
          literal={row.literal}
          ordered={isOrdering(row.test)}
          onChange={(literal) => onChange({ ...row, literal })}
        />
      )}
    </>
  );
}
