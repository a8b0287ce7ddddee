export { renderCaseSummary, type RenderedReport, type ReportFormat } from './render';
export { excerptVersionId, type ReportFacts } from './summary';
