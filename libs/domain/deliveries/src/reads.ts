import {
  defineView,
  findRow,
  listRows,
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
  oldSecretExpiresAt: 'timestamp?',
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
  isOutputClosed: 'boolean',
  status: DELIVERY_STATUSES,
  reason: 'text?',
  settledBy: 'text?',
  attempts: 'integer',
  nextAttemptAt: 'timestamp?',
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
  lastErrorCategory: 'text?',
} as const;

export type Destination = RowOf<typeof DESTINATION>;
export type DeliverySummary = RowOf<typeof DELIVERY>;

const PROGRESS = [
  'id',
  'status',
  'settledBy',
  'lastErrorCategory',
  'responseStatus',
  'nextAttemptAt',
] as const;
export type DeliveryProgress = Pick<DeliverySummary, (typeof PROGRESS)[number]>;

/** SQL Server takes at most 2,100 parameters. */
const IDS_PER_READ = 1000;

export const deliveryViews = {
  destinations: defineView('destination_summary', DESTINATION),
  deliveries: defineView('delivery_summary', DELIVERY),
};

interface DeliveryFilter {
  status?: DeliveryStatus;
  documentId?: string;
  destinationId?: string;
  jobId?: string;
}

/** A stored body as it may be shown. An output in it is behind the content gate, like any other. */
export function shownBody({
  body,
  isOutputClosed,
}: Pick<DeliverySummary, 'body' | 'isOutputClosed'>): object {
  const shown = JSON.parse(body) as { data: { output?: unknown } };
  if (isOutputClosed) delete shown.data.output;
  return shown;
}

export function findDestination(
  database: Database,
  workspaceId: string,
  id: string,
): Promise<Destination | null> {
  return findRow(database, deliveryViews.destinations, { workspaceId, id });
}

export function listDestinations(
  database: Database,
  workspaceId: string,
  page: PageRequest,
): Promise<Page<Destination>> {
  return listRows(database, deliveryViews.destinations, { workspaceId }, page);
}

export function findDelivery(
  database: Database,
  workspaceId: string,
  id: string,
): Promise<DeliverySummary | null> {
  return findRow(database, deliveryViews.deliveries, { workspaceId, id });
}

/** By id. It reads no bodies, which can be large. */
export async function findDeliveryProgress(
  database: Database,
  workspaceId: string,
  ids: string[],
): Promise<Map<string, DeliveryProgress>> {
  const found = new Map<string, DeliveryProgress>();
  for (let start = 0; start < ids.length; start += IDS_PER_READ) {
    const rows = await database.read(workspaceId, (manager) =>
      manager
        .createQueryBuilder(deliveryViews.deliveries, 'sent')
        .select(PROGRESS.map((column) => `sent.${column}`))
        .where({ workspaceId })
        .andWhere('sent.id IN (:...ids)', { ids: ids.slice(start, start + IDS_PER_READ) })
        .getMany(),
    );
    for (const row of rows) found.set(row.id, row);
  }
  return found;
}

export function listDeliveries(
  database: Database,
  workspaceId: string,
  { status, documentId, destinationId, jobId }: DeliveryFilter,
  page: PageRequest,
): Promise<Page<DeliverySummary>> {
  return listRows(
    database,
    deliveryViews.deliveries,
    { workspaceId, status, documentId, destinationId, jobId },
    page,
  );
}
