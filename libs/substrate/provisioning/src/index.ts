export { provision, type Credentials, type ProvisionOptions, type Provisioned } from './provision';
export { registerJobKind } from './register-job-kind';
