export { checkBlobs, type BlobReport, type DamagedBlob } from './check-blobs';
export { restoreRoutines } from './routines';
export { protectOrphans, type ProtectedOrphan } from './protect-orphans';
