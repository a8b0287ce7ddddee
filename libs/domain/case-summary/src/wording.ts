// What both formats say in the same words.
import type { CaseSummary, ReportDetails, Version } from './summary';

export type Pair = [label: string, value: string];

export function utc(time: string | Date): string {
  return `${new Date(time).toISOString().slice(0, 19).replace('T', ' ')} UTC`;
}

export function documentPairs(summary: CaseSummary): Pair[] {
  return [
    ['Document id', summary.id],
    ['External id', summary.externalId ?? ''],
    ['Workspace id', summary.workspaceId],
    ['Revision', String(summary.revision)],
    ['Classification', summary.classification],
    ['Latest clean version', String(summary.latestCleanVersion ?? 'None')],
    ['Created', utc(summary.createdAt)],
    ['Updated', utc(summary.updatedAt)],
  ];
}

export function reportPairs(details: ReportDetails): Pair[] {
  return [
    ['Generated', utc(details.generatedAt)],
    ['Purpose', details.purposeCode],
    ['Job id', details.jobId],
    ['Decision id', details.decisionId],
    ['Execution id', details.executionId],
    ['Correlation id', details.correlationId ?? ''],
  ];
}

export function fieldPairs(summary: CaseSummary): Pair[] {
  return Object.entries(JSON.parse(summary.fields) as Record<string, unknown>).map(
    ([name, value]) => [name, typeof value === 'string' ? value : JSON.stringify(value)],
  );
}

export function tagsOf(summary: CaseSummary): string[] {
  return JSON.parse(summary.tags) as string[];
}

export function engineOf({ engineName, engineVersion, signatureVersion }: Version): string {
  const signatures = signatureVersion === null ? '' : `, signatures ${signatureVersion}`;
  return `${engineName ?? ''} ${engineVersion ?? ''}`.trim() + signatures;
}

/** A verdict is never rewritten, so a clean one can stand beside a closed gate. */
export function gateNote({ securityStatus, gate }: Version): string {
  return securityStatus === 'clean' && gate === 'blocked'
    ? 'Now blocked: another scan of the same bytes did not find them clean.'
    : '';
}

export function listNote(shown: readonly unknown[] | null, count: number): string {
  if (shown === null) return 'None.';
  return shown.length < count ? `Only the newest ${shown.length} of ${count} are shown.` : '';
}

export function excerptNote({ excerpt, latestCleanVersion }: CaseSummary): string {
  if (latestCleanVersion === null) return 'None: the document has no clean version.';
  if (excerpt === null)
    return `None: no text has been extracted from version ${latestCleanVersion}.`;
  const page = `${excerpt.cut ? 'The start of page' : 'Page'} ${excerpt.page}`;
  return `${page} of ${excerpt.pageCount}, from version ${latestCleanVersion}.`;
}
