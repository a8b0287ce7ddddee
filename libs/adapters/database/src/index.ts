export { BatchedLookup } from './batched-lookup';
export { chooseDialect } from './choose-dialect';
export { Database, type DatabaseOptions } from './database';
export type {
  Administration,
  Authority,
  DeclaredGrant,
  Dialect,
  Login,
  Principals,
  Query,
  Right,
} from './dialect';
export { migrate, type Applied } from './migrate';
export {
  POSITION,
  newestFirst,
  pageFrom,
  takePage,
  type Page,
  type PageRequest,
  type Position,
} from './paging';
export { Pool } from './pool';
export { batched, defineRoutine, type Routine } from './routine';
export { REQUIRED_SCHEMA_VERSION, describeSchema, requireSchema } from './schema-state';
export { readScripts, type Script } from './scripts';
export { keysOf } from './search/index-keys';
export { reindexRoutines } from './search/reindex';
export { STORED_PART, readPages, readParts } from './search/stored-text';
export { pagesOf, partsOf, type TextPart } from './search/text-parts';
export { isExact, placedWordsOf, spaced, wordsOf } from './search/words';
export { isUuid, sqlName, sqlType, type RowOf, type Shape } from './shape';
export { defineView } from './view';
export { findRow, listRows } from './view-reads';
