import { indexBy, type Breach } from '../checker/history';
import { sha256 } from '../files';
import type { Scene } from '../scene';

/** What the clients were told, and the ids of the blobs that storage told the worker it had created. */
export interface ReportRecord {
  accepted: string[];
  revoked: string[];
  created: string[];
}

interface StoredReport {
  id: string;
  workspaceId: string;
  claims: number;
  stagingId: string | null;
  artifactId: string | null;
  sha256: string | null;
  deleted: boolean;
  checkGivenUp: boolean;
}

const REPORTS = `
  SELECT r.id, r.workspace_id AS "workspaceId", x.staging_id AS "stagingId",
    x.artifact_id AS "artifactId", x.sha256, d.deleted_at IS NOT NULL AS deleted,
    (SELECT count(*)::integer FROM mailroom.grant_event e
      WHERE e.grant_id = r.grant_id AND e.event = 'Claimed') AS claims,
    EXISTS (SELECT FROM mailroom.job j WHERE j.id = x.check_job_id AND j.status = 'needs_attention')
      AS "checkGivenUp"
  FROM mailroom.report r
  JOIN mailroom.document d ON d.id = r.document_id
  LEFT JOIN mailroom.report_execution x ON x.report_id = r.id`;

/** A grant has at most one execution and one artifact, and its report's status says which. */
export async function checkReports(scene: Scene, record: ReportRecord): Promise<Breach[]> {
  const stored = await scene.stack.sql<StoredReport>(REPORTS);
  const breaches: Breach[] = [];
  const add = (promise: Breach['promise'], rule: string, subject: string): number =>
    breaches.push({ promise, rule, subject });

  const storedIds = new Set(stored.map(({ id }) => id));
  const revoked = new Set(record.revoked);
  const writesOf = indexBy(record.created, (blobId) => blobId);

  for (const jobId of record.accepted) {
    if (!storedIds.has(jobId)) add(1, 'an accepted report is gone', jobId);
  }
  const named = new Set(stored.flatMap(({ stagingId, artifactId }) => [stagingId, artifactId]));
  for (const blobId of record.created) {
    if (!named.has(blobId)) add(3, "a report's blob belongs to no execution", blobId);
  }
  if (stored.length >= 10 && record.created.length === 0) {
    add(1, 'no report was written', 'report-worker');
  }

  for (const report of stored) {
    const { id, claims, artifactId } = report;
    if (claims > 1) add(3, 'a grant was used twice', id);
    if (claims > 0 && revoked.has(id)) add(4, 'a revoked grant was used', id);
    if (artifactId !== null && writesOf(artifactId).length > 1) {
      add(3, 'an artifact was written twice', id);
    }
    if (report.deleted || report.checkGivenUp) continue;
    const untruth = await contradiction(scene, report);
    if (untruth !== undefined) add(3, untruth, id);
  }
  return breaches;
}

async function contradiction(
  { stack, api }: Scene,
  report: StoredReport,
): Promise<string | undefined> {
  const { id, workspaceId } = report;
  const { text } = await api.insist(workspaceId, 'GET', `/reports/${id}`);
  const { status } = JSON.parse(text) as { status: string };
  const artifact = stack.blobs
    .getContainerClient('mailroom-reports')
    .getBlobClient(`${workspaceId}/${String(report.artifactId)}`);
  const digest = (await artifact.exists()) ? sha256(await artifact.downloadToBuffer()) : undefined;
  const served = (await api.insist(workspaceId, 'GET', `/reports/${id}/content`)).status === 200;

  if (status === 'Completed') {
    return served && digest === report.sha256 ? undefined : 'a completed report lacks its artifact';
  }
  if (status !== 'NotCompleted') return `a report was left ${status}`;
  return served || digest !== undefined
    ? 'a report that was not completed has an artifact'
    : undefined;
}
