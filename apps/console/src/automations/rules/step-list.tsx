import { useRef, useState, type ReactNode } from 'react';
import { Select } from '../../ui/choices';
import { Field } from '../../ui/controls';
import { Icon } from '../../ui/icon';
import { announce } from '../../ui/status-messages';
import { STEP_KINDS, kindOf, type Draft, type DraftStep, type StepKind } from './draft';
import { QuietButton } from './form-parts';
import { nextKey } from './keyed';
import { StepFields } from './step-fields';

const MAX_STEPS = 20;
const KIND_LABELS = Object.fromEntries(
  Object.entries(STEP_KINDS).map(([kind, { label }]) => [kind, label]),
) as Record<StepKind, string>;

interface StepListProps {
  steps: Draft['steps'];
  onChange: (steps: Draft['steps']) => void;
}

/** Keeps the field's name, or the tag, when only what is done with it changes. */
function changeKind(step: DraftStep, kind: StepKind): DraftStep {
  const { blank } = STEP_KINDS[kind];
  if ('tag' in step && 'tag' in blank) return { ...blank, tag: step.tag };
  return 'field' in step && 'field' in blank ? { ...blank, field: step.field } : blank;
}

export function StepList({ steps, onChange }: StepListProps): ReactNode {
  const [added, setAdded] = useState<number>();
  const addButton = useRef<HTMLButtonElement>(null);
  const full = steps.length >= MAX_STEPS;

  function add(): void {
    if (full) return announce(`A rule has at most ${MAX_STEPS} steps.`, { failed: true });
    const key = nextKey(steps);
    setAdded(key);
    onChange([...steps, { key, item: STEP_KINDS.add_tag.blank }]);
  }

  return (
    <div className="stack">
      {steps.map((entry, index) => {
        const others = steps.toSpliced(index, 1);
        const edit = (item: DraftStep): void => onChange(steps.with(index, { ...entry, item }));
        const mover = (label: string, to: number): ReactNode => (
          <QuietButton
            possible={to >= 0 && to < steps.length}
            onClick={() => {
              onChange(others.toSpliced(to, 0, entry));
              announce(`It is now step ${to + 1}.`);
            }}
          >
            {label}
          </QuietButton>
        );
        const remove = (): void => {
          onChange(others);
          addButton.current?.focus();
        };
        return (
          <fieldset key={entry.key} className="step">
            <legend>Step {index + 1}</legend>
            <div className="row">
              {mover('Up', index - 1)}
              {mover('Down', index + 1)}
              <QuietButton possible={others.length > 0} onClick={remove}>
                Remove
              </QuietButton>
            </div>
            <div className="columns">
              <Field label="Action">
                <Select
                  autoFocus={entry.key === added}
                  options={KIND_LABELS}
                  value={kindOf(entry.item)}
                  onChange={(chosen) => edit(changeKind(entry.item, chosen))}
                />
              </Field>
              <StepFields step={entry.item} onChange={edit} />
            </div>
          </fieldset>
        );
      })}
      <div className="row">
        <button ref={addButton} type="button" aria-disabled={full} onClick={add}>
          <Icon name="plus" />
          Add a step
        </button>
      </div>
    </div>
  );
}
