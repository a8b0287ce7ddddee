import type { ReactNode } from 'react';
import { CLASSIFICATIONS } from '../../documents/classifications';
import { kindName } from '../../jobs/job';
import { Select } from '../../ui/choices';
import { Field } from '../../ui/controls';
import { WebhookChoice } from '../destinations/webhook-choice';
import { POINTER_HINT } from './condition-fields';
import { RULE_LABELS, type DraftStep } from './draft';
import { LiteralFields, TextField } from './form-parts';
import { useKinds } from './use-rules';

const PATTERN_HINT = (
  <>
    The field gets what the first parentheses match, as in <code>(?i)invoice number:\s*(\S+)</code>.
    The syntax is RE2’s.
  </>
);

const TEMPLATE_HINT = (
  <>
    It may hold <code>{'{name}'}</code>, <code>{'{stem}'}</code>, <code>{'{extension}'}</code>, a
    field as <code>{'{fields/number}'}</code>, and a value of the output as{' '}
    <code>{'{output/vendor}'}</code>.
  </>
);

interface StepFieldsProps {
  step: DraftStep;
  onChange: (step: DraftStep) => void;
}

export function StepFields({ step, onChange }: StepFieldsProps): ReactNode {
  const fieldName = 'field' in step && (
    <TextField
      label="Field"
      value={step.field}
      onChange={(field) => onChange({ ...step, field })}
    />
  );
  switch (step.type) {
    case 'add_tag':
    case 'remove_tag':
      return (
        <TextField label="Tag" value={step.tag} onChange={(tag) => onChange({ ...step, tag })} />
      );
    case 'classify':
      return (
        <Field label="Classification">
          <Select
            options={CLASSIFICATIONS}
            value={step.classification}
            onChange={(classification) => onChange({ ...step, classification })}
          />
        </Field>
      );
    case 'deliver':
      return (
        <WebhookChoice
          id={step.destinationId ?? ''}
          onChange={(destinationId) => onChange({ ...step, destinationId })}
        />
      );
    case 'run':
      return <WorkerChoice kind={step.kind} onChange={(kind) => onChange({ ...step, kind })} />;
    case 'rename':
      return (
        <div className="wide">
          <TextField
            label={RULE_LABELS.template}
            hint={TEMPLATE_HINT}
            value={step.template}
            onChange={(template) => onChange({ ...step, template })}
          />
        </div>
      );
    case 'set_literal':
      return (
        <>
          {fieldName}
          <LiteralFields
            literal={step.literal}
            onChange={(literal) => onChange({ ...step, literal })}
          />
        </>
      );
    case 'set_field':
      return (
        <>
          {fieldName}
          {step.pattern !== undefined && (
            <div className="wide">
              <TextField
                label="Pattern"
                hint={PATTERN_HINT}
                value={step.pattern}
                onChange={(pattern) => onChange({ ...step, pattern })}
              />
            </div>
          )}
          {step.from !== undefined && (
            <div className="wide">
              <TextField
                label={RULE_LABELS.from}
                hint={POINTER_HINT}
                required={false}
                value={step.from}
                onChange={(from) => onChange({ ...step, from })}
              />
            </div>
          )}
        </>
      );
  }
}

function WorkerChoice(props: { kind: string; onChange: (kind: string) => void }): ReactNode {
  const kinds = useKinds().data;
  const options: Record<string, string> = { '': 'Choose a worker' };
  if (props.kind) options[props.kind] = kindName(props.kind) + (kinds ? ' (not available)' : '');
  for (const { kind, requestable } of kinds ?? []) if (requestable) options[kind] = kindName(kind);
  return (
    <Field label={RULE_LABELS.kind} hint="It does not read the same file twice.">
      <Select required options={options} value={props.kind} onChange={props.onChange} />
    </Field>
  );
}
