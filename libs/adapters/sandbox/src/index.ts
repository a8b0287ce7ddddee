export { isolatesNetwork } from './confined-process';
export { Spare } from './spare';
export { Cores } from './cores';
export type { Limits } from './protocol';
export { confinesPrograms } from './program-launcher';
export {
  INPUT_FILE,
  runConfinedProgram,
  type ProgramOutcome,
  type ProgramRun,
} from './run-confined-program';
export { overLimit } from './refusal';
export {
  runSandboxed,
  withSandboxes,
  type Asker,
  type SandboxOutcome,
  type SandboxRun,
} from './run-sandboxed';
export { removeAbandonedScratchFolders, withScratchFolder } from './scratch-folder';
