import { createWorkspace, listWorkspaces } from '@mailroom/workspaces';
import type { Command } from 'commander';
import { findOwner, operatorCommand, withDatabase, type OperatorOptions } from '../operator/owner';
import { report, say } from '../terminal';

export function addWorkspace(program: Command): void {
  const workspace = program.command('workspace').description('create and list workspaces');
  operatorCommand(workspace, 'create <name>').description('create a workspace').action(create);
  operatorCommand(workspace, 'list').description('list the workspaces').action(list);
}

async function create(name: string, options: OperatorOptions): Promise<void> {
  const workspace = await withDatabase(findOwner(options).databaseUrl, (database) =>
    createWorkspace(database, name),
  );
  report(options, workspace, [workspace.id]);
  if (!options.json) say(`Give it a key with: mailroom key create --workspace ${workspace.id}`);
}

async function list(options: OperatorOptions): Promise<void> {
  const items = await withDatabase(findOwner(options).databaseUrl, listWorkspaces);
  const lines = items.map(({ id, name }) => `${id}  ${name}`);
  report(options, { items }, lines);
}
