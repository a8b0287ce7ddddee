import { randomUUID } from 'node:crypto';
import type { Routine } from '@mailroom/database';
import type { LeaseKey } from '@mailroom/lease';
import { changePolicy, executionRoutines, findReport, type ReportSummary } from '@mailroom/reports';
import {
  requestReport,
  type RequestedReport,
  type TestSystem,
  type Uploaded,
} from '@mailroom/testing';
import { RoutineCalls } from './routine-calls';

type Answer = Record<string, unknown> | undefined;

export const STAGED = { size: 1, sha256: 'a'.repeat(64), contentType: 'text/csv' };

/** The calls that the API and the worker make about reports, with no blob ever written. */
export class ReportCalls {
  private readonly calls: RoutineCalls;

  constructor(private readonly system: TestSystem) {
    this.calls = new RoutineCalls(system);
  }

  async worker(routine: Routine, values: object): Promise<Answer> {
    return (await (await this.system.as('report-worker')).call(routine, { ...values }))[0];
  }

  async request(upload?: Uploaded): Promise<RequestedReport> {
    return requestReport(this.system, upload ?? (await this.system.upload()));
  }

  /** A re-evaluation that finds nothing changed, and a claim on it. */
  async claim({ decision }: RequestedReport, lease: LeaseKey): Promise<Answer> {
    const id = randomUUID();
    await this.worker(executionRoutines.recordReevaluation, {
      ...lease,
      decision: [{ ...decision, id }],
    });
    return this.worker(executionRoutines.claim, { ...lease, decisionId: id });
  }

  /** An attempt, up to the moment at which the artifact would be written. */
  async begin(report: RequestedReport): Promise<LeaseKey> {
    const lease = await this.calls.lease(report.jobId, 'report');
    await this.claim(report, lease);
    await this.worker(executionRoutines.readData, lease);
    await this.worker(executionRoutines.beginPublication, { ...lease, ...STAGED });
    return lease;
  }

  async complete(report: RequestedReport): Promise<void> {
    await this.worker(executionRoutines.complete, { ...(await this.begin(report)), etag: '"1"' });
  }

  /** Leaves a row in every table of reports. */
  async fillTables(upload: Uploaded): Promise<void> {
    await this.complete(await this.request(upload));
    await changePolicy(await this.system.as('api'), upload.workspaceId, { hold: true }, 'key:test');
  }

  async read({ workspaceId, jobId }: RequestedReport): Promise<ReportSummary | null> {
    return findReport(await this.system.as('api'), workspaceId, jobId);
  }
}
