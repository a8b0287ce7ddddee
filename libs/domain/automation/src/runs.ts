import {
  defineView,
  findRow,
  listRows,
  type Database,
  type Page,
  type PageRequest,
  type RowOf,
} from '@mailroom/database';
import { TRIGGERS } from './rule';

export const RUN_STATUSES = ['succeeded', 'failed'] as const;

const RUN_SUMMARY = {
  id: 'uuid',
  workspaceId: 'uuid',
  automationId: 'uuid',
  automationName: 'text',
  automationRevision: 'integer',
  documentId: 'uuid',
  versionId: 'uuid',
  versionNumber: 'integer',
  fact: TRIGGERS,
  status: RUN_STATUSES,
  steps: 'text',
  jobId: 'uuid',
  correlationId: 'uuid',
  createdAt: 'timestamp',
} as const;

/** `steps` is JSON text. */
export type RunSummary = RowOf<typeof RUN_SUMMARY>;
export const runSummaries = defineView('automation_run_summary', RUN_SUMMARY);

export type RunFilter = Partial<Pick<RunSummary, 'automationId' | 'documentId' | 'status'>>;

export function findRun(
  database: Database,
  workspaceId: string,
  id: string,
): Promise<RunSummary | null> {
  return findRow(database, runSummaries, { workspaceId, id });
}

export function listRuns(
  database: Database,
  workspaceId: string,
  { automationId, documentId, status }: RunFilter,
  page: PageRequest,
): Promise<Page<RunSummary>> {
  return listRows(database, runSummaries, { workspaceId, automationId, documentId, status }, page);
}
