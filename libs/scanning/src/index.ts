export { createScanEngine } from './create-scan-engine';
export { eicar } from './fixtures/eicar';
export { encryptedPdf } from './fixtures/encrypted-pdf';
export { encryptedZip, nestedZip, zip, type ZipMembers } from './fixtures/zip';
export { ScanEngine, type EngineIdentity, type ScanResult, type Verdict } from './scan-engine';
export * from './verdicts';
