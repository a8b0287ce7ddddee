import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { destinationRoutines } from '@mailroom/deliveries';
import { installationRoot } from '@mailroom/local-services';
import { ReportRequests, type Decision, type Intent } from '@mailroom/reports';
import type { Environment } from '@mailroom/runtime';
import type { TestSystem, Uploaded } from './test-system';

export const REPORT_WORKER: unknown = JSON.parse(
  readFileSync(join(installationRoot(), 'apps/report-worker/manifest.json'), 'utf8'),
);

export interface RequestedReport extends Uploaded {
  destinationId: string;
  decision: Decision;
}

/** Asks for a report with the API's own credentials, by default in CSV and for a new store. */
export async function requestReport(
  system: TestSystem,
  { workspaceId, documentId }: Omit<Uploaded, 'jobId'>,
  asked: Partial<Intent> = {},
  settings: Environment = {},
): Promise<RequestedReport> {
  const api = await system.as('api');
  const { destinationId = randomUUID() } = asked;
  if (asked.destinationId === undefined) {
    await api.call(destinationRoutines.create, {
      workspaceId,
      id: destinationId,
      name: 'Vault',
      type: 'workspace-store',
      approved: true,
      url: null,
      checkUrl: null,
      idempotent: null,
      sealedSecret: null,
    });
  }

  const intent: Intent = {
    resourceId: documentId,
    reportType: 'case-summary',
    format: 'csv',
    destinationId,
    purposeCode: 'case-review',
    ...asked,
  };
  const request = { workspaceId, actor: 'key:test', correlationId: randomUUID(), intent };
  const requests = new ReportRequests(api, system.settings('api', settings));
  const { decision, jobId } = await requests.submit(request);
  if (jobId === null) throw new Error(decision.reasonCode);
  return { workspaceId, documentId, jobId, destinationId, decision };
}
