export * from './keys';
export * from './workspaces';
