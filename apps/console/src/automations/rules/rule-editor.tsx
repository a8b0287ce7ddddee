import type { Automation } from '@mailroom/client';
import { useState, type ReactNode } from 'react';
import { hasCode } from '../../data/errors';
import { useAction, type Intent } from '../../data/use-action';
import { ifMatch, useEditor } from '../../data/use-editor';
import { useMoveOn } from '../../shell/address';
import { useSession } from '../../shell/session';
import { ChangedElsewhere } from '../../ui/changed-elsewhere';
import { Switch } from '../../ui/controls';
import { ErrorMessage, Notice } from '../../ui/states';
import { useDestinations } from '../destinations/use-destinations';
import { NEW_DRAFT, RULE_LABELS, draftOf, patchOf, ruleOf, stepsOf, type Draft } from './draft';
import { RuleFields } from './rule-fields';
import { RunOrder } from './run-order';
import { TrialCard } from './trial-card';
import { describeConditions, describeStep, describeTrigger } from './wording';

interface RuleEditorProps {
  /** Without one, it adds a rule. */
  saved?: Automation;
  isDeleted?: boolean;
}

export function RuleEditor({ saved, isDeleted }: RuleEditorProps): ReactNode {
  const { client } = useSession();
  const { nameOf } = useDestinations();
  const moveOn = useMoveOn();
  const path = { id: saved?.id ?? 'new' };
  const read = (): Promise<Automation> => client.call('GET /v1/automations/{id}', { path });
  const editor = useEditor({ saved, valuesOf: (rule) => (rule ? draftOf(rule) : NEW_DRAFT), read });
  const { values: draft, edit } = editor;
  const { enabled } = draft;
  const { run, busy, error } = useAction({
    name: 'Save rule',
    subject: `rule ${path.id}`,
    labels: RULE_LABELS,
  });
  const [submitted, setSubmitted] = useState<Draft>();

  async function change(values: Draft, base: Automation): Promise<void> {
    const body = patchOf(base, values);
    try {
      await client.call('PATCH /v1/automations/{id}', { path, headers: ifMatch(base), body });
    } catch (error) {
      // After a lost answer, the change in the way is the user's own, and nothing is left to save.
      const isSaved =
        hasCode(error, 'revision_mismatch') &&
        Object.keys(patchOf(await read(), values)).length === 0;
      if (!isSaved) throw error;
    }
  }

  async function save(intent: Intent): Promise<void> {
    await editor.save<unknown>((values, base) =>
      base && !isDeleted
        ? change(values, base)
        : client.call('POST /v1/automations', { body: ruleOf(values), ...intent }),
    );
    moveOn('/automations/rules');
  }

  return (
    <div className="workbench">
      <form
        className="stack"
        aria-label="Rule"
        onSubmit={(event) => {
          event.preventDefault();
          setSubmitted(draft);
          void run(save, `The rule is saved, and ${enabled ? 'on' : 'off'}.`);
        }}
      >
        <RuleFields draft={draft} edit={edit} />
        <RunOrder id={isDeleted ? undefined : saved?.id} draft={draft} />
        {isDeleted && (
          <Notice tone="warn" role="status">
            <strong>This rule was deleted elsewhere.</strong> Saving adds it as a new rule.
          </Notice>
        )}
        <ChangedElsewhere
          editor={editor}
          labels={RULE_LABELS}
          show={{
            trigger: describeTrigger,
            when: describeConditions,
            steps: (steps) =>
              stepsOf(steps)
                .map((step) => describeStep(step, nameOf))
                .join(' · '),
          }}
        />
        {submitted === draft && <ErrorMessage error={error} labels={RULE_LABELS} />}
        <div className="row spread">
          <Switch label="Run this rule" on={enabled} onChange={(on) => edit({ enabled: on })} />
          <button className="primary" aria-disabled={busy}>
            Save rule
          </button>
        </div>
      </form>
      <TrialCard draft={draft} />
    </div>
  );
}
