import type { Database } from '@mailroom/database';
import { findReport, type ReportSummary } from '@mailroom/reports';
import type { Caller } from '../access/access';
import { notFound } from '../http/problem';

/** To anyone but its requester or an admin, a report is like one that does not exist. */
export async function visibleReport(
  database: Database,
  { workspaceId, role, principal }: Caller,
  jobId: string,
): Promise<ReportSummary> {
  const report = await findReport(database, workspaceId, jobId);
  if (report && (role === 'admin' || report.requestedBy === principal)) return report;
  throw notFound('report');
}
