export { recordHeartbeat } from './heartbeat';
export { NEST_OPTIONS, rootModule, runApp, startModules, type AppContext } from './run-app';
