import type { Automation } from '@mailroom/client';
import { useState, type ReactNode } from 'react';
import { hasCode } from '../../data/errors';
import { useRead } from '../../data/use-resource';
import { useMoveOn } from '../../shell/address';
import { useSession } from '../../shell/session';
import { ActionButton } from '../../ui/controls';
import { Page } from '../../ui/layout';
import { Loaded } from '../../ui/states';
import { RuleEditor } from './rule-editor';
import { RunList } from './run-list';

const BACK = { href: '/automations/rules', label: 'Rules' };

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
  const moveOn = useMoveOn();
  const rule = useRead('GET /v1/automations/{id}', { path }, Infinity);
  // The editor stays when its rule is deleted elsewhere, with whatever was typed into it.
  const [opened, setOpened] = useState<Automation>();
  if (opened === undefined && rule.data) setOpened(rule.data);
  const isDeleted = opened !== undefined && hasCode(rule.error, 'not_found');
  const remove = (
    <ActionButton
      run={() =>
        client
          .call('DELETE /v1/automations/{id}', { path })
          .then(() => moveOn(BACK.href, { replace: true }))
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
      {!isDeleted && <Loaded resource={rule} />}
      {opened && <RuleEditor saved={opened} isDeleted={isDeleted} />}
      {rule.data && <RunList automationId={id} />}
    </Page>
  );
}
