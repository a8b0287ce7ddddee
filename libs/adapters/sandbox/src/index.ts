export { isolatesNetwork } from './confined-process';
export type { Limits } from './protocol';
export { runSandboxed, type SandboxOutcome, type SandboxRun } from './run-sandboxed';
export { removeAbandonedScratchFolders, withScratchFolder } from './scratch-folder';
