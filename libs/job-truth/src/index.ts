export * from './claim';
export * from './job-reads';
export * from './outcomes';
