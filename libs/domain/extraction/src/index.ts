export { Extractor, type Extraction } from './extractor';
export type { Page } from './page';
export { Previewer, type Preview } from './preview/previewer';
