/** What `read_case_summary` writes. An empty list is null, and times are ISO 8601 in any zone. */
export interface CaseSummary {
  id: string;
  workspaceId: string;
  externalId: string | null;
  name: string;
  revision: number;
  classification: string;
  /** JSON text, as is `fields`. */
  tags: string;
  fields: string;
  createdAt: string;
  updatedAt: string;
  latestCleanVersion: number | null;
  versionCount: number;
  versions: Version[];
  runCount: number;
  runs: Run[] | null;
  deliveryCount: number;
  deliveries: Delivery[] | null;
  excerpt: Excerpt | null;
}

export interface Version {
  number: number;
  origin: string;
  fileName: string | null;
  size: number;
  sha256: string;
  contentType: string;
  securityStatus: string;
  reason: string | null;
  signature: string | null;
  gate: 'open' | 'pending' | 'blocked';
  engineName: string | null;
  engineVersion: string | null;
  signatureVersion: string | null;
  createdAt: string;
  scannedAt: string | null;
}

export interface Run {
  id: string;
  automationName: string;
  automationRevision: number;
  versionNumber: number;
  fact: string;
  status: string;
  createdAt: string;
}

export interface Delivery {
  id: string;
  destinationName: string;
  eventType: string;
  status: string;
  reason: string | null;
  responseStatus: number | null;
  createdAt: string;
}

/** The start of the first page that has text, in the latest clean version. */
export interface Excerpt {
  versionId: string;
  /** Its number. The report is served only while that version's gate is open. */
  version: number;
  page: number;
  pageCount: number;
  text: string;
  cut: boolean;
}

/** What a report says of itself. */
export interface ReportDetails {
  jobId: string;
  decisionId: string;
  executionId: string;
  correlationId?: string;
  purposeCode: string;
  generatedAt: Date;
}
