import {
  automationViews,
  findAutomation,
  findRun,
  listAutomations,
  listRuns,
} from '@mailroom/automation';
import type { Database } from '@mailroom/database';
import {
  deliveryViews,
  findDelivery,
  findDeliveryProgress,
  findDestination,
  listDeliveries,
  listDestinations,
} from '@mailroom/deliveries';
import {
  documentViews,
  findVersion,
  listVersions,
  selectDocuments,
  selectPositions,
} from '@mailroom/documents';
import { findJob, jobSummaries, listJobs } from '@mailroom/job-truth';
import {
  findReport,
  listDecisions,
  listDecisionsOf,
  listGrantEvents,
  listReports,
  readPolicy,
  reportViews,
} from '@mailroom/reports';
import type { EntitySchema } from 'typeorm';

const id = '00000000-0000-4000-8000-000000000001';
const key = { workspaceId: id, id };
const page = { limit: 10, after: { createdAt: new Date(0), id } };
const selection: Required<Parameters<typeof selectDocuments>[1]> = {
  workspaceId: id,
  ids: [id],
  securityStatus: 'clean',
  tag: 'tax',
  externalId: 'A-1',
  updatedSince: new Date(0),
  createdSince: new Date(0),
  createdBefore: new Date(0),
  contentType: 'image/*',
  fields: [['total', '5']],
  q: '',
  legalHold: true,
  parentId: id,
};

/** Every view that TypeScript describes. A test holds this list against the source. */
export const VIEWS = [
  ...Object.values(documentViews),
  ...automationViews,
  ...Object.values(deliveryViews),
  ...reportViews,
  jobSummaries,
] as EntitySchema[];

/** Every read through TypeORM, with every filter set. A test holds this against the source too. */
export const VIEW_READS: Record<string, (database: Database) => Promise<unknown>> = {
  selectDocuments: (database) => selectDocuments(database, selection, page),
  selectPositions: (database) => selectPositions(database, selection, page),
  listVersions: (database) => listVersions(database, key, { limit: 10, after: 3 }),
  findVersion: (database) => findVersion(database, key, 1),
  listJobs: (database) => {
    const filter: Required<Parameters<typeof listJobs>[2]> = {
      status: 'queued',
      kind: 'scan',
      documentId: id,
    };
    return listJobs(database, id, filter, page);
  },
  listAutomations: (database) => listAutomations(database, id, page),
  findAutomation: (database) => findAutomation(database, id, id),
  listRuns: (database) => {
    const filter: Required<Parameters<typeof listRuns>[2]> = {
      automationId: id,
      documentId: id,
      status: 'failed',
    };
    return listRuns(database, id, filter, page);
  },
  findRun: (database) => findRun(database, id, id),
  listDestinations: (database) => listDestinations(database, id, page),
  findDestination: (database) => findDestination(database, id, id),
  listDeliveries: (database) => {
    const filter: Required<Parameters<typeof listDeliveries>[2]> = {
      status: 'unknown',
      documentId: id,
      destinationId: id,
      jobId: id,
    };
    return listDeliveries(database, id, filter, page);
  },
  findDelivery: (database) => findDelivery(database, id, id),
  findDeliveryProgress: (database) => findDeliveryProgress(database, id, [id]),
  listReports: (database) => {
    const filter: Required<Parameters<typeof listReports>[2]> = {
      requestedBy: 'key:1',
      resourceId: id,
      status: 'Queued',
    };
    return listReports(database, id, filter, page);
  },
  findReport: (database) => findReport(database, id, id),
  listDecisions: (database) =>
    listDecisions(database, id, { resourceId: id, outcome: 'Denied' }, page),
  listDecisionsOf: (database) => listDecisionsOf(database, key),
  listGrantEvents: (database) => listGrantEvents(database, { workspaceId: id, grantId: id }),
  readPolicy: (database) => readPolicy(database, id),
  findJob: (database) => findJob(database, id, id),
};
