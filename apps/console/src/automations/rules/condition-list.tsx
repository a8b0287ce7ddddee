import { useRef, useState, type ReactNode } from 'react';
import { Select } from '../../ui/choices';
import { Field } from '../../ui/controls';
import { Icon } from '../../ui/icon';
import { ConditionFields } from './condition-fields';
import {
  CONDITION_LABELS,
  blankCondition,
  blankGroup,
  isRepeatable,
  type Condition,
  type Group,
} from './draft-conditions';
import { QuietButton } from './form-parts';
import { nextKey, type Keyed } from './keyed';

const MAX_NESTING = 4;
const KINDS = Object.keys(CONDITION_LABELS) as Condition['kind'][];

interface ConditionListProps {
  group: Group;
  /** How many `any` and `not` it stands in. Only the outermost may be empty. */
  depth?: number;
  onChange: (group: Group) => void;
}

/** The kinds that a row may have beside these others. */
function kindsBeside(others: Group, depth: number): Condition['kind'][] {
  return KINDS.filter(
    (kind) =>
      (isRepeatable(kind) || !others.some(({ item }) => item.kind === kind)) &&
      (depth < MAX_NESTING || (kind !== 'any' && kind !== 'not')),
  );
}

export function ConditionList({ group, depth = 0, onChange }: ConditionListProps): ReactNode {
  const [added, setAdded] = useState<number>();
  const addButton = useRef<HTMLButtonElement>(null);

  function add(): void {
    const key = nextKey(group);
    setAdded(key);
    onChange([...group, { key, item: blankCondition(kindsBeside(group, depth)[0] ?? 'fields') }]);
  }

  return (
    <div className="stack">
      {group.map(({ key, item: row }, index) => {
        const others = group.toSpliced(index, 1);
        const edit = (item: Condition): void => onChange(group.with(index, { key, item }));
        const remove = (): void => {
          onChange(others);
          addButton.current?.focus();
        };
        const options = Object.fromEntries(
          kindsBeside(others, depth).map((kind) => [kind, CONDITION_LABELS[kind]]),
        );
        return (
          <fieldset key={key} className="step">
            <legend>Condition {index + 1}</legend>
            <div className="row">
              <QuietButton possible={depth === 0 || others.length > 0} onClick={remove}>
                Remove
              </QuietButton>
            </div>
            <div className="columns">
              <Field label="Kind">
                <Select<string>
                  autoFocus={key === added}
                  options={options}
                  value={row.kind}
                  onChange={(kind) => edit(blankCondition(kind as Condition['kind']))}
                />
              </Field>
              <RowFields row={row} depth={depth} onChange={edit} />
            </div>
          </fieldset>
        );
      })}
      <div className="row">
        <button ref={addButton} type="button" onClick={add}>
          <Icon name="plus" />
          {depth === 0 ? 'Add a condition' : 'And also'}
        </button>
      </div>
    </div>
  );
}

interface RowFieldsProps {
  row: Condition;
  depth: number;
  onChange: (row: Condition) => void;
}

function RowFields({ row, depth, onChange }: RowFieldsProps): ReactNode {
  switch (row.kind) {
    case 'any':
      return (
        <Alternatives
          choices={row.choices}
          depth={depth + 1}
          onChange={(choices) => onChange({ ...row, choices })}
        />
      );
    case 'not':
      return (
        <fieldset className="nested">
          <legend>These must not all hold</legend>
          <ConditionList
            group={row.group}
            depth={depth + 1}
            onChange={(group) => onChange({ ...row, group })}
          />
        </fieldset>
      );
    default:
      return <ConditionFields row={row} onChange={onChange} />;
  }
}

interface AlternativesProps {
  choices: Keyed<Group>[];
  depth: number;
  onChange: (choices: Keyed<Group>[]) => void;
}

function Alternatives({ choices, depth, onChange }: AlternativesProps): ReactNode {
  const addButton = useRef<HTMLButtonElement>(null);
  return (
    <>
      {choices.map(({ key, item: group }, index) => (
        <fieldset key={key} className="nested">
          <legend>Alternative {index + 1}</legend>
          <div className="row">
            <QuietButton
              possible={choices.length > 1}
              onClick={() => {
                onChange(choices.toSpliced(index, 1));
                addButton.current?.focus();
              }}
            >
              Remove alternative
            </QuietButton>
          </div>
          <ConditionList
            group={group}
            depth={depth}
            onChange={(item) => onChange(choices.with(index, { key, item }))}
          />
        </fieldset>
      ))}
      <div className="row wide">
        <button
          ref={addButton}
          type="button"
          onClick={() => onChange([...choices, { key: nextKey(choices), item: blankGroup() }])}
        >
          <Icon name="plus" />
          Add an alternative
        </button>
      </div>
    </>
  );
}
