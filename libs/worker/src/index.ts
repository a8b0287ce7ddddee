export { openCleanContent } from './clean-content';
export {
  JobFailure,
  JobHandler,
  SkipJob,
  type CleanContentJob,
  type Handler,
  type Job,
} from './handler';
export { runWorker, startWorker } from './run-worker';
