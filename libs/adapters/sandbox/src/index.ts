export { isolatesNetwork } from './confined-process';
export { Spare } from './spare';
export { Cores } from './cores';
export type { Limits } from './protocol';
export { overLimit } from './refusal';
export {
  runSandboxed,
  withSandboxes,
  type Asker,
  type SandboxOutcome,
  type SandboxRun,
} from './run-sandboxed';
export { removeAbandonedScratchFolders, withScratchFolder } from './scratch-folder';
