import type { Destination } from '@mailroom/client';
import { useState, type ReactNode } from 'react';
import { useSession } from '../../shell/session';
import { SavedSwitch } from '../../ui/choices';
import { Icon } from '../../ui/icon';
import { Card } from '../../ui/layout';
import { PagedList } from '../../ui/paged-list';
import { Empty } from '../../ui/states';
import { Table } from '../../ui/table';
import { DestinationDialog } from './destination-dialog';

export function DestinationList(): ReactNode {
  const { client } = useSession();
  const [dialog, setDialog] = useState<{ editing?: Destination }>();
  const columns: Record<string, (destination: Destination) => ReactNode> = {
    Destination: ({ name, url }) => (
      <>
        <strong>
          <bdi>{name}</bdi>
        </strong>
        <small className="detail">
          {url ?? 'A workspace store, which keeps reports in Mailroom'}
        </small>
      </>
    ),
    'If no answer comes': ({ idempotent }) =>
      idempotent !== null && (idempotent ? 'Sent again' : 'Held for you'),
    Approved: ({ id, name, approved: on }) => (
      <SavedSwitch
        name={`Approval of ${name}`}
        on={on}
        save={(approved) =>
          client.call('PATCH /v1/destinations/{id}', { path: { id }, body: { approved } })
        }
      />
    ),
    Actions: (editing) => (
      <button
        type="button"
        aria-label={`Edit ${editing.name}`}
        onClick={() => setDialog({ editing })}
      >
        Edit
      </button>
    ),
  };
  const add = (
    <button type="button" className="primary" onClick={() => setDialog({})}>
      <Icon name="plus" />
      New destination
    </button>
  );

  return (
    <>
      <Card title="Destinations" actions={add}>
        <PagedList
          id="destinations"
          load={(query, signal) => client.call('GET /v1/destinations', { query, signal })}
          empty={
            <Empty icon="send" title="No destinations yet">
              Add a webhook, and a rule can tell another system about each document.
            </Empty>
          }
        >
          {(items) => (
            <Table label="Destinations" items={items} columns={columns} keyOf={({ id }) => id} />
          )}
        </PagedList>
      </Card>
      <small>
        A destination cannot be deleted. Turn its approval off: nothing more is sent to it, and
        deliveries that are waiting are given up.
      </small>
      {dialog && <DestinationDialog {...dialog} onClose={() => setDialog(undefined)} />}
    </>
  );
}
