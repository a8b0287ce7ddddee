import type { Delivery } from '@mailroom/client';
import type { ReactNode } from 'react';
import { DocumentLink } from '../../documents/document-link';
import { useChoice } from '../../ui/choices';
import { Card } from '../../ui/layout';
import { Name } from '../../ui/name';
import { PagedList } from '../../ui/paged-list';
import { Empty } from '../../ui/states';
import { Table } from '../../ui/table';
import { Time } from '../../ui/time';
import { useDestinations } from '../destinations/use-destinations';
import { DeliveryAccount, DeliveryBadge } from './delivery-account';

const FILTERS = {
  '': 'All deliveries',
  unknown: 'Unknown',
  failed: 'Failed',
  pending: 'Pending',
  delivered: 'Delivered',
};

export function DeliveryList(): ReactNode {
  const { nameOf } = useDestinations();
  const [status, choice] = useChoice('status', 'Show', FILTERS);
  const columns: Record<string, (delivery: Delivery) => ReactNode> = {
    Delivery: (delivery) => (
      <>
        <DocumentLink id={delivery.documentId} to={`/automations/deliveries/${delivery.id}`} />
        <DeliveryAccount delivery={delivery} />
      </>
    ),
    Status: (delivery) => <DeliveryBadge delivery={delivery} />,
    To: ({ destinationId }) => <Name className="anywhere">{nameOf(destinationId)}</Name>,
    Made: ({ createdAt }) => <Time at={createdAt} />,
  };

  return (
    <Card title="Deliveries" actions={choice}>
      <PagedList
        route="GET /v1/deliveries"
        input={{ query: { status: status || undefined } }}
        isLive={(delivery) => delivery.status === 'pending'}
        empty={
          <Empty icon="send" title={status ? `No delivery is ${status}` : 'No deliveries yet'}>
            {!status &&
              'Give a rule the step “Deliver to a webhook”, and follow each request here.'}
          </Empty>
        }
      >
        {(items) => (
          <Table label="Deliveries" items={items} columns={columns} keyOf={({ id }) => id} />
        )}
      </PagedList>
    </Card>
  );
}
