export { WorkspaceExport } from './export/export';
export * from './keys';
export * from './offboarding';
export * from './workspaces';
