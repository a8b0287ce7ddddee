import {
  defineView,
  findRow,
  listRows,
  pageFrom,
  type Database,
  type Page,
  type PageRequest,
  type RowOf,
} from '@mailroom/database';
import { STORED_RUN, automationRoutines } from './routines';

const RUN_SUMMARY = { ...STORED_RUN, versionNumber: 'integer', byPlatform: 'boolean' } as const;

export type StoredRun = RowOf<typeof STORED_RUN>;
export type RunSummary = RowOf<typeof RUN_SUMMARY>;
export const runSummaries = defineView('automation_run_summary', RUN_SUMMARY);

type RunFilter = Partial<Pick<RunSummary, 'automationId' | 'documentId' | 'status'>>;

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

/** The runs of the platform's rules, in every workspace. */
export function listPlatformRuns(
  database: Database,
  filter: RunFilter & { workspaceId?: string },
  page: PageRequest,
): Promise<Page<StoredRun>> {
  const { automationId = null, workspaceId = null, documentId = null, status = null } = filter;
  return pageFrom(page, (position) =>
    database.call(automationRoutines.findPlatformRuns, {
      automationId,
      workspaceId,
      documentId,
      status,
      ...position,
    }),
  );
}
