export { createScanEngine } from './create-scan-engine';
export { environmentAllowsDevelopmentEngine } from './development-engine';
export { eicar } from './test-files/eicar';
export { encryptedPdf } from './test-files/encrypted-pdf';
export { encryptedZip, nestedZip, zip, type ZipMembers } from './test-files/zip';
export { rescan, rescanRoutines, type Rescan, type RescanRequest } from './rescan';
export { ScanEngine, type EngineIdentity, type ScanResult, type Verdict } from './scan-engine';
export * from './verdicts';
