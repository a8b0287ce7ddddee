export { BackgroundTask } from './background-task';
export { recordHeartbeat } from './heartbeat';
export { listJobKinds } from './job-kinds';
export { NEST_OPTIONS, rootModule, runApp, startModules, type AppContext } from './run-app';
