export { startAzurite, type LocalAzurite } from './azurite';
export { CachedFolder } from './cached-folder';
export { checkProgram, type CheckProgram } from './check-programs';
export { findClamd, findSignatures, startClamd, type LocalClamd } from './clamd';
export { findProgram } from './find-program';
export { freePort, reservePort } from './free-port';
export {
  CLAMAV_TEST_FILES,
  ensurePostgres,
  ensureTestPrograms,
  installCondaPackages,
  installDebianPackages,
} from './install-programs';
export { installationRoot } from './installation-root';
export { type Exit } from './launch';
export {
  StartFailure,
  startService,
  type LocalService,
  type ServiceOptions,
} from './local-service';
export { findPgBouncer, startPgBouncer, type LocalPgBouncer } from './pgbouncer';
export { pidFileIn, stopLeftover } from './pid-file';
export { startPostgres, type LocalPostgres } from './postgres';
export { serverUser } from './postgres-cluster';
export { condaPrefix, findPostgres } from './postgres-programs';
export { readJsonFile, writePrivateFile } from './private-file';
export { identify, isRunning, type ProcessIdentity } from './process-identity';
export { writeTestSignatures } from './test-signatures';
