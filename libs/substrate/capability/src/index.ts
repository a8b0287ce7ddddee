export { certifyDatabase } from './certify-database';
export { certifyStorage } from './certify-storage';
export { RotationReport } from './rotation-report';
export { StorageUrls } from './storage-urls';
