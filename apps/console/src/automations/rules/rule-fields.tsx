import type { ReactNode } from 'react';
import { Select } from '../../ui/choices';
import { Field, Switch } from '../../ui/controls';
import { Card } from '../../ui/layout';
import { ErrorMessage, Notice } from '../../ui/states';
import { ConditionList } from './condition-list';
import { CLEAN_TRIGGER, MISFITS, TEXT_TRIGGER, misfitOf, type Draft } from './draft';
import './rules.css';
import { StepList } from './step-list';
import { useKinds } from './use-rules';
import { TRIGGERS, describeTrigger } from './wording';

interface RuleFieldsProps {
  draft: Draft;
  edit: (change: Partial<Draft>) => void;
}

export function RuleFields({ draft, edit }: RuleFieldsProps): ReactNode {
  const kinds = useKinds();
  const onOutputs = (kinds.data ?? []).flatMap(({ kind }) => [
    `output.${kind}`,
    `output_unavailable.${kind}`,
  ]);
  const triggers = [...Object.keys(TRIGGERS), ...onOutputs, draft.trigger];
  const misfit = misfitOf(draft);
  const waitForText = (
    <button type="button" onClick={() => edit({ trigger: TEXT_TRIGGER })}>
      Run once the text is read
    </button>
  );
  return (
    <>
      <Card title="When">
        <div className="stack">
          <div className="columns">
            <Field label="Rule name">
              <input
                required
                maxLength={255}
                value={draft.name}
                onChange={({ target }) => edit({ name: target.value })}
              />
            </Field>
            <Field label="Trigger">
              <Select
                options={Object.fromEntries(triggers.map((one) => [one, describeTrigger(one)]))}
                value={draft.trigger}
                onChange={(trigger) => edit({ trigger })}
              />
            </Field>
          </div>
          <ErrorMessage error={kinds.error} />
          {(draft.trigger === CLEAN_TRIGGER || draft.trigger === TEXT_TRIGGER) && (
            <Switch
              label="Run again when a clean file is rescanned"
              on={draft.includeRescans}
              onChange={(includeRescans) => edit({ includeRescans })}
            />
          )}
        </div>
      </Card>
      <Card
        title="Only if"
        actions={
          <small>
            {draft.when.length > 0
              ? 'All of these must hold.'
              : 'With no condition, it runs for every file.'}
          </small>
        }
      >
        <ConditionList group={draft.when} onChange={(when) => edit({ when })} />
      </Card>
      <Card title="Then">
        <StepList steps={draft.steps} onChange={(steps) => edit({ steps })} />
      </Card>
      {misfit && (
        <Notice tone="warn" role="status" actions={misfit === 'text' && waitForText}>
          {MISFITS[misfit]}
        </Notice>
      )}
    </>
  );
}
