import { restoreRoutines } from '@mailroom/restore';
import { ConfigurationError } from '@mailroom/runtime';
import type { Command } from 'commander';
import { operatorCommand, withOwnerDatabase, type OperatorOptions } from '../operator/owner';
import { plural, report } from '../terminal';

export function addShields(program: Command): void {
  const shields = program
    .command('shields')
    .description('blobs that `restored` has kept from orphan deletion');
  operatorCommand(shields, 'list').description('list them').action(list);
  operatorCommand(shields, 'lift [blob]')
    .description('leave one, named as in the list, to orphan deletion')
    .option('--all', 'lift every shield')
    .action(lift);
}

async function list(options: OperatorOptions): Promise<void> {
  const orphans = await withOwnerDatabase(options, (database) =>
    database.call(restoreRoutines.listProtected, {}),
  );
  const items = orphans.map(({ protectedAt, ...blob }) => ({ ...blob, shieldedAt: protectedAt }));
  const lines = items.map(
    ({ container, name, shieldedAt }) => `${container}/${name}  ${shieldedAt.toISOString()}`,
  );
  report(options, { items }, lines);
}

async function lift(
  blob: string | undefined,
  options: OperatorOptions & { all?: boolean },
): Promise<void> {
  const [, container = null, name = null] = /^([^/]+)\/(.+)$/.exec(blob ?? '') ?? [];
  if (options.all ? blob !== undefined : name === null) {
    throw new ConfigurationError('Give either CONTAINER/NAME, as in the list, or --all.');
  }
  const { lifted } = await withOwnerDatabase(options, (database) =>
    database.callOne(restoreRoutines.unprotect, { container, name }),
  );
  if (lifted === 0 && !options.all) {
    throw new ConfigurationError('That blob has no shield. See `mailroom shields list`.');
  }
  report(options, { lifted }, [`Lifted ${plural(lifted, 'shield')}.`]);
}
