export { renderCaseSummary, type RenderedReport, type ReportFormat } from './render';
export type { ReportDetails } from './summary';
