import { createHash } from 'node:crypto';
import type { CaseSummary, ReportDetails, Version } from './summary';

const TIME = '2026-03-01T10:30:00.123+01:00';
const id = (digit: number): string => `0000000${digit}-7c1e-4b0a-9d55-3f2a8e6b41c7`;

export const DETAILS: ReportDetails = {
  jobId: id(1),
  decisionId: id(2),
  executionId: id(3),
  correlationId: id(4),
  purposeCode: 'case-review',
  generatedAt: new Date('2026-03-02T08:00:00Z'),
};

export function sampleVersion(number: number, changes: Partial<Version> = {}): Version {
  return {
    number,
    origin: 'upload',
    fileName: null,
    size: 16_978 * number,
    sha256: createHash('sha256').update(String(number)).digest('hex'),
    contentType: 'application/pdf',
    securityStatus: 'clean',
    reason: null,
    signature: null,
    gate: 'open',
    engineName: 'clamav',
    engineVersion: '1.4.3',
    signatureVersion: '27500',
    createdAt: TIME,
    scannedAt: TIME,
    ...changes,
  };
}

/** For tests: JSON as `read_case_summary` writes it. */
export function sampleSummary(changes: Partial<CaseSummary> = {}): string {
  const summary: CaseSummary = {
    id: id(5),
    workspaceId: id(6),
    externalId: null,
    name: 'Invoice March.pdf',
    revision: 1,
    classification: 'Internal',
    tags: '[]',
    fields: '{}',
    createdAt: TIME,
    updatedAt: TIME,
    latestCleanVersion: 1,
    versionCount: 1,
    versions: [sampleVersion(1)],
    runCount: 0,
    runs: null,
    deliveryCount: 0,
    deliveries: null,
    excerpt: null,
    ...changes,
  };
  return JSON.stringify(summary);
}
