import type { Automation } from '@mailroom/client';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useSession } from '../../shell/session';
import { SavedSwitch } from '../../ui/choices';
import { Icon } from '../../ui/icon';
import { Card } from '../../ui/layout';
import { Name } from '../../ui/name';
import { Empty, Loaded } from '../../ui/states';
import { Table } from '../../ui/table';
import { useDestinations } from '../destinations/use-destinations';
import { groupOf } from './draft-conditions';
import './rules.css';
import { useRules } from './use-rules';
import { describeConditions, describeStep, describeTrigger } from './wording';

function ifClause(when: Automation['when']): string {
  const conditions = describeConditions(groupOf(when));
  return conditions && `If ${conditions}`;
}

export function RuleList(): ReactNode {
  const { client } = useSession();
  const { nameOf } = useDestinations();
  const columns: Record<string, (rule: Automation) => ReactNode> = {
    Rule: ({ id, name, steps, position }) => (
      <div className="placed">
        <span className="place">{position}.</span>
        <Link className="name" to={`/automations/rules/${id}`}>
          <Name>{name}</Name>
        </Link>
        <small className="detail">
          <Name>{steps.map((step) => describeStep(step, nameOf)).join(' · ')}</Name>
        </small>
      </div>
    ),
    When: ({ trigger, when }) => (
      <>
        {describeTrigger(trigger)}
        <small className="detail">
          <Name>{ifClause(when)}</Name>
        </small>
      </>
    ),
    State: ({ id, name, enabled: on }) => (
      <SavedSwitch
        name={`Run ${name}`}
        subject={`rule ${id}`}
        on={on}
        save={(enabled) =>
          client.call('PATCH /v1/automations/{id}', { path: { id }, body: { enabled } })
        }
      />
    ),
  };
  const add = (
    <Link className="button primary" to="/automations/rules/new">
      <Icon name="plus" />
      New rule
    </Link>
  );

  return (
    <Card title="Rules" actions={add}>
      <Loaded resource={useRules()}>
        {(rules) =>
          rules.length === 0 ? (
            <Empty icon="bolt" title="No rules yet">
              A rule can tag every invoice, copy its number into a field, and send it to your books.
              You can try one on a document before you save it.
            </Empty>
          ) : (
            <>
              <p className="muted">
                The platform’s rules run first, if it has any. Then those of yours that have the
                trigger run in this order, oldest first.
              </p>
              <Table label="Rules" items={rules} columns={columns} keyOf={({ id }) => id} />
            </>
          )
        }
      </Loaded>
    </Card>
  );
}
