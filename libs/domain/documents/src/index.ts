export { keepSchedulingRescans, scheduleRescans } from './automatic-rescans';
export { passGate, type Download, type GateAnswer, type OpenContent } from './content-gate';
export { deletionRoutines } from './deletion';
export type { UploadDetails } from './details';
export { MAX_TAGS, editDocument, type DocumentPatch } from './edit';
export { MAX_FIELDS_BYTES, isObject, mergePatch } from './fields';
export {
  acceptUpload,
  findEarlierUpload,
  requestRescan,
  uploadKeyHash,
  type Acceptance,
  type RequestIdentity,
  type Upload,
} from './intake';
export { acceptLinkedUpload, linkRoutines, type LinkRefusal } from './links';
export { acceptOutputRequest } from './output-requests';
export { deleteExpired, expiryRoutines, keepDeletingExpired } from './expiry';
export * from './retention-policy';
export { findOutput, findOutputBehind, readOutput, type OutputAnswer } from './outputs';
export { findDocument, findVersion, listVersions } from './reads';
export { documentRoutines } from './routines';
export * from './rows';
export { selectDocuments, selectPositions, type DocumentFilter } from './search/filter';
export {
  listDocuments,
  listByRelevance,
  type FoundDocument,
  type RankedDocument,
} from './search/list';
export type { RankPosition } from './search/relevance';
export { searchRoutines } from './search/routines';
export { readText } from './text';
export { BLOBS_DISCARDED, keepSchedulingSweeps, sweepRoutines } from './sweeps';
export * from './upload-policy';
export { finishResumableUpload } from './uploads/resumable/finish';
export { openResumableUpload } from './uploads/resumable/open';
export {
  LONGEST_RESUMABLE_SECONDS,
  isWhole,
  resumableRoutines,
  type ResumableUpload,
} from './uploads/resumable/routines';
export { writeResumableUpload } from './uploads/resumable/write';
export { UploadReservations } from './uploads/reservations';
export { uploadRoutines } from './uploads/routines';
export * from './validators';
export { VerdictWatch, findGoneDocuments } from './verdict-watch';
export { versionJson } from './version-json';
