export { isNamedAsContainer } from './containers';
export { SNIFFED_BYTES, sniffContentType } from './content-type';
export { partPath, type Inspection } from './inspection';
export { Inspector } from './inspector';
export { Survey, mayHoldFiles, type Outline } from './survey';
