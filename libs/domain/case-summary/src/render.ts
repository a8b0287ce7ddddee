import { renderCsv } from './csv';
import { renderPdf } from './pdf/layout';
import type { CaseSummary, ReportDetails } from './summary';

export type ReportFormat = 'pdf' | 'csv';

interface RenderedReport {
  bytes: Buffer;
  contentType: string;
}

/** `json` is from `read_case_summary`. The same arguments always give the same bytes. */
export async function renderCaseSummary(
  json: string,
  format: ReportFormat,
  details: ReportDetails,
): Promise<RenderedReport> {
  const summary = JSON.parse(json) as CaseSummary;
  switch (format) {
    case 'pdf':
      return { bytes: await renderPdf(summary, details), contentType: 'application/pdf' };
    case 'csv':
      return { bytes: renderCsv(summary, details), contentType: 'text/csv; charset=utf-8' };
  }
}
