import { randomUUID } from 'node:crypto';
import type { Database } from '@mailroom/database';
import { ConfigurationError } from '@mailroom/runtime';
import { UPLOADS_CONTAINER } from '@mailroom/storage';
import {
  WorkspaceExport,
  createWorkspace,
  findWorkspace,
  listWorkspaces,
  noSuchWorkspace,
  describeHolds,
  offboardingRoutines,
  type Workspace,
} from '@mailroom/workspaces';
import type { Command } from 'commander';
import { EXIT_BLOCKED } from '../exit-codes';
import {
  findOwner,
  operatorCommand,
  withDatabase,
  withOwnerDatabase,
  type OperatorOptions,
} from '../operator/owner';
import { ownerContainers, ownerStorage } from '../operator/owner-storage';
import { editLimits, withLimitOptions } from '../operator/workspace-limits';
import { awaitPurge, deleteStrays } from '../operator/workspace-purge';
import { report, say } from '../terminal';

export function addWorkspace(program: Command): void {
  const workspace = program
    .command('workspace')
    .description('create, list, limit, export and delete workspaces');
  operatorCommand(workspace, 'create <name>').description('create a workspace').action(create);
  operatorCommand(workspace, 'list').description('list the workspaces').action(list);
  withLimitOptions(operatorCommand(workspace, 'limits <id>'))
    .description('show or change its limits; each takes a number, or "default"')
    .action(editLimits);
  operatorCommand(workspace, 'export <id> <folder>')
    .description('write its clean files, and an index of all its documents, to a new folder')
    .action(exportFiles);
  operatorCommand(workspace, 'delete <id>')
    .description('refuse its keys at once, and purge all that it holds, for good')
    .option('--wait', 'wait for the purge, then delete any stray blobs too')
    .action(remove);
}

async function create(name: string, options: OperatorOptions): Promise<void> {
  const workspace = await withOwnerDatabase(options, async (database) =>
    known(database, (await createWorkspace(database, name)).id),
  );
  report(options, workspace, [workspace.id]);
  if (!options.json) say(`Give it a key with: mailroom key create --workspace ${workspace.id}`);
}

async function list(options: OperatorOptions): Promise<void> {
  const items = await withOwnerDatabase(options, listWorkspaces);
  const lines = items.map(
    ({ id, name, state }) => `${id}  ${name}${state === 'active' ? '' : `  (${state})`}`,
  );
  report(options, { items }, lines);
}

async function exportFiles(id: string, folder: string, options: OperatorOptions): Promise<void> {
  const owner = findOwner(options);
  const storage = await ownerStorage(owner, [
    { type: 'container', name: UPLOADS_CONTAINER, rights: ['read'] },
  ]);
  const write = async (database: Database): Promise<WorkspaceExport['totals']> => {
    const workspace = await known(database, id);
    if (workspace.state === 'deleted')
      throw new ConfigurationError('The workspace has been deleted.');
    const exporting = new WorkspaceExport(database, storage, folder);
    await exporting.write(workspace);
    return exporting.totals;
  };
  const totals = await withDatabase(owner.databaseUrl, write, { views: WorkspaceExport.views });

  report(options, totals, [
    `Wrote ${totals.files} files of ${totals.documents} documents to ${folder}`,
  ]);
  if (totals.damaged === 0) return;
  say(`${totals.damaged} files are missing or altered in storage. See "omitted" in index.json.`);
  process.exitCode = EXIT_BLOCKED;
}

async function remove(id: string, options: OperatorOptions & { wait?: boolean }): Promise<void> {
  const owner = findOwner(options);
  const workspace = await withDatabase(owner.databaseUrl, async (database) => {
    const { id: workspaceId } = await known(database, id);
    const deletion = { workspaceId, correlationId: randomUUID() };
    const { heldDocuments } = await database.callOne(offboardingRoutines.delete, deletion);
    if (heldDocuments > 0) throw new ConfigurationError(describeHolds(heldDocuments));
    return options.wait ? awaitPurge(database, workspaceId) : known(database, workspaceId);
  });
  if (!options.wait) {
    report(options, workspace, [`Deleted ${workspace.id}. Add --wait to see its purge through.`]);
    return;
  }

  const containers = await withDatabase(owner.databaseUrl, (database) =>
    ownerContainers(owner, database),
  );
  const storage = await ownerStorage(
    owner,
    containers.map((name) => ({ type: 'container', name, rights: ['list', 'delete'] })),
  );
  const strays = await deleteStrays(storage, containers, workspace.id);
  report(options, { ...workspace, strays }, [`Purged ${workspace.id}, and ${strays} stray blobs`]);
}

async function known(database: Database, id: string): Promise<Workspace> {
  const workspace = await findWorkspace(database, id);
  if (workspace === undefined) throw noSuchWorkspace(id);
  return workspace;
}
