import type { Automation } from '@mailroom/client';
import { useState, type ReactNode } from 'react';
import { useAction } from '../../data/use-action';
import { useResource } from '../../data/use-resource';
import { navigate } from '../../shell/route';
import { useSession } from '../../shell/session';
import { ActionButton, Switch } from '../../ui/controls';
import { Page } from '../../ui/layout';
import { ErrorMessage, Loaded } from '../../ui/states';
import { NEW_DRAFT, draftOf, inFormTerms, ruleOf, type Draft } from './draft';
import { RuleFields } from './rule-fields';
import { RunList } from './run-list';
import { TrialCard } from './trial-card';

const BACK = { href: '#/automations/rules', label: 'Rules' };

export function RulePage({ id }: { id: string }): ReactNode {
  if (id !== 'new') return <SavedRule id={id} />;
  return (
    <Page title="New rule" back={BACK}>
      <RuleEditor />
    </Page>
  );
}

function SavedRule({ id }: { id: string }): ReactNode {
  const { client } = useSession();
  const path = { id };
  const rule = useResource(
    id,
    (signal) => client.call('GET /v1/automations/{id}', { path, signal }),
    Infinity,
  );
  const remove = (
    <ActionButton
      run={() =>
        client
          .call('DELETE /v1/automations/{id}', { path })
          .then(() => navigate(BACK.href, { replace: true }))
      }
      done="The rule is deleted."
      confirm={{
        title: 'Delete this rule?',
        body: 'It will not run again. Its runs, and what it did to documents, stay.',
        submit: 'Delete rule',
      }}
    >
      Delete
    </ActionButton>
  );
  return (
    <Page title={rule.data?.name ?? 'Rule'} back={BACK} actions={rule.data && remove}>
      <Loaded resource={rule}>{(saved) => <RuleEditor saved={saved} />}</Loaded>
      {rule.data && <RunList automationId={id} />}
    </Page>
  );
}

function RuleEditor(props: { saved?: Automation }): ReactNode {
  const { client } = useSession();
  // The revision that the form was filled from. A later one would let it overwrite another's edit.
  const [saved] = useState(props.saved);
  const [draft, setDraft] = useState(saved ? draftOf(saved) : NEW_DRAFT);
  const [enabled, setEnabled] = useState(saved?.enabled ?? true);
  const { run, busy, error } = useAction();
  const [submitted, setSubmitted] = useState<Draft>();

  async function save(): Promise<void> {
    const saving = saved
      ? client.call('PATCH /v1/automations/{id}', {
          path: { id: saved.id },
          headers: { 'If-Match': `"${saved.revision}"` },
          body: { ...ruleOf(draft, null), enabled },
        })
      : client.call('POST /v1/automations', { body: { ...ruleOf(draft), enabled } });
    await saving.catch(inFormTerms);
    navigate(BACK.href);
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
        <RuleFields draft={draft} edit={(change) => setDraft({ ...draft, ...change })} />
        {submitted === draft && <ErrorMessage error={error} />}
        <div className="row spread">
          <Switch label="Run this rule" on={enabled} onChange={setEnabled} />
          <button className="primary" aria-disabled={busy}>
            Save rule
          </button>
        </div>
      </form>
      <TrialCard draft={draft} />
    </div>
  );
}
