export { matchers } from './matching/matcher-pool';
export { planRuns, type BegunJob, type Plan } from './plan';
export { automationRoutines } from './routines';
export * from './rule';
export * from './runs';
export * from './stored-rules';
export { tryRule } from './trial';
export { automationViews } from './views';
