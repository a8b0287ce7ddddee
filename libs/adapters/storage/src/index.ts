export { BlobContainer } from './blob-container';
export { azureRoleTemplate, roleAssignments, type RoleAssignment } from './azure-roles';
export { identityKind, storageIdentity, type Identity, type IdentityKind } from './identity';
export { identityMismatch } from './identity-rights';
export type { ListedBlob } from './list-blobs';
export { MAX_MESSAGE_BYTES, Queue, ReceivedMessage } from './queue';
export { BlobLost, type BlobContent, type ReadOptions } from './read-blob';
export { BlobWithheld } from './refusals';
export {
  UPLOADS_CONTAINER,
  blobName,
  containerName,
  poisonQueueName,
  queueName,
  resourceOfSetting,
  settingName,
  type ContainerRight,
  type QueueRight,
  type Resource,
  type StorageScope,
} from './resource';
export { sasMismatch } from './sas';
export {
  USUAL_SAS_LIFETIME_MS,
  isDueForRenewal,
  isNearExpiry,
  newSasPeriod,
  sasLifetimeMs,
  sasPeriod,
  type SasPeriod,
} from './sas-period';
export { MOST_BLOCKS } from './staged-blob';
export { Storage } from './storage';
export { StorageAccount } from './storage-account';
export { StorageUnavailable } from './storage-call';
export { readUploadLimits, type UploadLimits } from './upload-limits';
export { BLOCK_BYTES } from './write-blob';
