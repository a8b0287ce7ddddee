export { checkBlobs, type BlobReport, type DamagedBlob } from './check-blobs';
export { restoreRoutines } from './routines';
export { shieldUnknownBlobs, type ShieldedBlob } from './shield-unknown-blobs';
