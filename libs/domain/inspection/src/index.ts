export { isNamedAsContainer } from './containers';
export { SNIFFED_BYTES, UNKNOWN_TYPE, sniffContentType } from './content-type';
export { partPath, type Inspection, type Nature } from './inspection';
export { Inspector } from './inspector';
export { Survey, mayHoldFiles, type Outline } from './survey';
