export { eicar } from './fixtures/eicar';
export { ScanEngine, type EngineIdentity, type ScanResult, type Verdict } from './scan-engine';
