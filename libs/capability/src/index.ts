export { certifyDatabase } from './certify-database';
export { certifyStorage } from './certify-storage';
export {
  containersGiven,
  containersOf,
  isCredentialSetting,
  rolesOf,
  storageScopesOf,
} from './entitlements';
export { GRANT_ISSUER, GRANT_STATUSES, type Grant } from './grants/grant';
export { GrantSigner } from './grants/grant-signer';
export { GrantVerifier, parseEnvelope } from './grants/grant-verifier';
export { recordHeartbeat } from './heartbeat';
export { kindSetting, listJobKinds, registerJobKind } from './job-kinds';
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
