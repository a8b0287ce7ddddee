import {
  defineView,
  newestFirst,
  type Database,
  type Page,
  type PageRequest,
  type RowOf,
} from '@mailroom/database';
import { DELIVERY_STATUSES, DESTINATION_TYPES, type DeliveryStatus } from './routines';

const DESTINATION = {
  id: 'uuid',
  workspaceId: 'uuid',
  name: 'text',
  type: DESTINATION_TYPES,
  url: 'text?',
  checkUrl: 'text?',
  idempotent: 'boolean?',
  approved: 'boolean',
  revision: 'integer',
  createdAt: 'timestamp',
  updatedAt: 'timestamp',
} as const;

const DELIVERY = {
  id: 'uuid',
  workspaceId: 'uuid',
  destinationId: 'uuid',
  documentId: 'uuid',
  versionId: 'uuid?',
  jobId: 'uuid',
  correlationId: 'uuid',
  eventType: 'text',
  body: 'text',
  status: DELIVERY_STATUSES,
  reason: 'text?',
  settledBy: 'text?',
  attempts: 'integer',
  responseStatus: 'integer?',
  createdAt: 'timestamp',
  updatedAt: 'timestamp',
  checkRefusal: 'text?',
  checkJobId: 'uuid?',
  cooldownUntil: 'timestamp?',
  observation: 'text?',
  observedAt: 'timestamp?',
  inBackground: 'boolean',
  backgroundChecksLeft: 'integer',
  backgroundDueAt: 'timestamp?',
} as const;

export type Destination = RowOf<typeof DESTINATION>;
export type DeliverySummary = RowOf<typeof DELIVERY>;

export const deliveryViews = {
  destinations: defineView('destination_summary', DESTINATION),
  deliveries: defineView('delivery_summary', DELIVERY),
};

export interface DeliveryFilter {
  status?: DeliveryStatus;
  documentId?: string;
  destinationId?: string;
  jobId?: string;
}

export function findDestination(
  database: Database,
  workspaceId: string,
  id: string,
): Promise<Destination | null> {
  return database.read(workspaceId, (manager) =>
    manager
      .createQueryBuilder(deliveryViews.destinations, 'destination')
      .where({ workspaceId, id })
      .getOne(),
  );
}

export function listDestinations(
  database: Database,
  workspaceId: string,
  page: PageRequest,
): Promise<Page<Destination>> {
  return database.read(workspaceId, (manager) => {
    const query = manager.createQueryBuilder(deliveryViews.destinations, 'destination');
    return newestFirst(query.where({ workspaceId }), page);
  });
}

export function findDelivery(
  database: Database,
  workspaceId: string,
  id: string,
): Promise<DeliverySummary | null> {
  return database.read(workspaceId, (manager) =>
    manager
      .createQueryBuilder(deliveryViews.deliveries, 'delivery')
      .where({ workspaceId, id })
      .getOne(),
  );
}

export function listDeliveries(
  database: Database,
  workspaceId: string,
  { status, documentId, destinationId, jobId }: DeliveryFilter,
  page: PageRequest,
): Promise<Page<DeliverySummary>> {
  return database.read(workspaceId, (manager) => {
    const query = manager
      .createQueryBuilder(deliveryViews.deliveries, 'delivery')
      .where({ workspaceId });
    if (status !== undefined) query.andWhere({ status });
    if (documentId !== undefined) query.andWhere({ documentId });
    if (destinationId !== undefined) query.andWhere({ destinationId });
    if (jobId !== undefined) query.andWhere({ jobId });
    return newestFirst(query, page);
  });
}
