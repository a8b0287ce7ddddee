export { Extractor, type Extraction, type SourceFile } from './extractor';
export type { Page } from './page';
