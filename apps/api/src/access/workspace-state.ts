import type { WorkspaceState } from '@mailroom/workspaces';
import { Problem } from '../http/problem';

export function workspaceInactive(state: Exclude<WorkspaceState, 'active'>): Problem {
  return state === 'suspended'
    ? new Problem('workspace_suspended', 'This workspace is suspended.')
    : new Problem('workspace_deleted', 'This workspace has been deleted.');
}

export function requireActive(state: WorkspaceState): void {
  if (state !== 'active') throw workspaceInactive(state);
}
