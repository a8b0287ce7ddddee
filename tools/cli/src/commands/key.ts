import { ConfigurationError } from '@mailroom/runtime';
import { createKey, revokeKey } from '@mailroom/workspaces';
import { Option, type Command } from 'commander';
import { operatorCommand, withOwnerDatabase, type OperatorOptions } from '../operator/owner';
import { report, say } from '../terminal';

interface CreateOptions extends OperatorOptions {
  workspace?: string;
  role: 'admin' | 'member';
  platform?: boolean;
}

export function addKey(program: Command): void {
  const key = program.command('key').description('create and revoke API keys');
  operatorCommand(key, 'create')
    .description('create a key, which is shown only once')
    .option('--workspace <id>', 'the workspace that the key belongs to')
    .addOption(
      new Option('--role <role>', 'its role there').choices(['admin', 'member']).default('member'),
    )
    .addOption(
      new Option('--platform', 'a key that manages workspaces').conflicts(['workspace', 'role']),
    )
    .action(create);
  operatorCommand(key, 'revoke <id>').description('revoke a key, given its id').action(revoke);
}

async function create(options: CreateOptions): Promise<void> {
  const { workspace: workspaceId, role } = options;
  if (workspaceId === undefined && !options.platform) {
    throw new ConfigurationError('Give --workspace ID, or --platform.');
  }
  const created = await withOwnerDatabase(options, (database) =>
    createKey(database, workspaceId === undefined ? { role: 'platform' } : { workspaceId, role }),
  );
  report(options, created, [created.key]);
  if (!options.json) say(`This key is not shown again. Its id, for revoking it, is ${created.id}.`);
}

async function revoke(id: string, options: OperatorOptions): Promise<void> {
  const revoked = await withOwnerDatabase(options, (database) => revokeKey(database, id));
  // The argument is not repeated: a common mistake is to give the key itself.
  if (!revoked) throw new ConfigurationError('No key has that id. `key create` printed it.');
  report(options, { id, revoked }, [`Revoked ${id}`]);
}
