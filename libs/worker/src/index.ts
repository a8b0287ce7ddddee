export { openCleanContent } from './clean-content';
export { FileOutput } from './file-output';
export {
  JobFailure,
  JobHandler,
  SkipJob,
  type CleanContentJob,
  type Handler,
  type Job,
  type TextJob,
} from './handler';
export { outputRoutines } from './routines';
export { runWorker, startWorker } from './run-worker';
export { MAX_TEXT_CHARACTERS, MAX_TEXT_PAGES, TextOutput, type TextPage } from './text-output';
export { readBackoff } from './worker-settings';
