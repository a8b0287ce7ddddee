export * from './claim';
export * from './interventions';
export * from './job-reads';
export * from './outcomes';
