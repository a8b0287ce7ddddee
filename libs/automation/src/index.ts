export { globFlaw } from './glob';
export { planRuns, type Plan } from './plan';
export { automationRoutines } from './routines';
export * from './rule';
export * from './runs';
export * from './stored-rules';
export { patternFlaw } from './text-search';
export { tryRule } from './trial';
export { automationViews } from './views';
