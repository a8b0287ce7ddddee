export { renderCaseSummary, type RenderedReport, type ReportFormat } from './render';
export type { ReportFacts } from './summary';
