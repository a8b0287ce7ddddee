export { Extractor, type Extraction, type SourceFile } from './extractor';
export type { Page } from './page';
export { Previewer, type Preview } from './preview/previewer';
