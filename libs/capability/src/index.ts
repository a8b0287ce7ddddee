export { certifyDatabase } from './certify-database';
export { certifyStorage } from './certify-storage';
export {
  containersGiven,
  containersOf,
  isCredentialSetting,
  rolesOf,
  storageScopesOf,
} from './entitlements';
export { recordHeartbeat } from './heartbeat';
export { listJobKinds, registerJobKind } from './job-kinds';
export { KEY_SETTINGS, parseKeys } from './key-settings';
export { parseManifest, readManifests, type KindManifest, type Manifest } from './manifest';
export {
  checkCapabilityNames,
  grantedCapabilities,
  withCapabilities,
} from './optional-capabilities';
export {
  provision,
  type Credentials,
  type ProvisionOptions,
  type Provisioned,
} from './provisioning/provision';
export { NEST_OPTIONS, rootModule, runApp, startModules, type AppContext } from './run-app';
