export { renderCaseSummary, type ReportFormat } from './render';
export type { ReportDetails } from './summary';
