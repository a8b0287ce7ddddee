import { createHash } from 'node:crypto';

export const REPORT_TYPES = ['case-summary'] as const;
export const REPORT_FORMATS = ['pdf', 'csv'] as const;

/** Any change to the canonical form needs a new name. */
const INTENT_VERSION = 'report-generate-v1';

/** What was asked for. It holds nothing that the host knows better. */
export interface Intent {
  resourceId: string;
  reportType: (typeof REPORT_TYPES)[number];
  format: (typeof REPORT_FORMATS)[number];
  destinationId: string;
  purposeCode: string;
}

export interface BoundIntent extends Intent {
  intentDigest: string;
  intentVersion: string;
}

/** Done once, at the request. From there the digest is carried and compared, never made again. */
export function bindIntent(asked: Intent): BoundIntent {
  const intent: Intent = {
    resourceId: asked.resourceId.toLowerCase(),
    reportType: asked.reportType,
    format: asked.format,
    destinationId: asked.destinationId.toLowerCase(),
    purposeCode: asked.purposeCode.normalize('NFC'),
  };
  const lines = Object.entries({
    resource: intent.resourceId,
    reportType: intent.reportType,
    format: intent.format,
    destination: intent.destinationId,
    purpose: intent.purposeCode,
  }).map(([name, value]) => `${name}=${Buffer.byteLength(value)}:${value}\n`);

  const intentDigest = digestOf(`${INTENT_VERSION}\n${lines.join('')}`);
  return { ...intent, intentDigest, intentVersion: INTENT_VERSION };
}

export function digestOf(text: string): string {
  return `sha256:${createHash('sha256').update(text).digest('hex')}`;
}
