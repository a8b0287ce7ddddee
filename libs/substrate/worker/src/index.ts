export { openCleanContent } from './clean-content';
export { childName } from './children/child-name';
export { childRoutines } from './children/routines';
export { DocumentsOutput, type ChildDocument } from './documents-output';
export { DeferJob } from './defer-job';
export { FileOutput } from './file-output';
export {
  JobFailure,
  JobHandler,
  SkipJob,
  type CleanContentJob,
  type DocumentDescription,
  type DocumentJob,
  type FullJob,
  type Handler,
  type Job,
  type OutputJob,
  type OutputStream,
  type TextJob,
  type UnavailableOutputJob,
  type VerdictDescription,
  type VerdictJob,
} from './handler';
export { inputRoutines } from './input-routines';
export { outputRoutines } from './routines';
export { INPUT_FILE } from '@mailroom/sandbox';
export { runProgram, type ProgramOptions } from './run-program';
export { runWorker, startWorker } from './run-worker';
export { MAX_TEXT_CHARACTERS, MAX_TEXT_PAGES, TextOutput, draftText } from './text-output';
export type { TextPage } from './text-page';
export { readBackoff } from './worker-settings';
