import { migrate } from '@mailroom/database';
import type { Command } from 'commander';
import { migrationsFolder } from '../operator/installation';
import { operatorCommand, withOwnerDatabase, type OperatorOptions } from '../operator/owner';
import { report } from '../terminal';

export function addMigrate(program: Command): void {
  operatorCommand(program, 'migrate')
    .description('bring the database schema and routines up to date')
    .action(async (options: OperatorOptions) => {
      const applied = await withOwnerDatabase(options, (database) =>
        migrate(database, migrationsFolder()),
      );
      report(options, applied, [
        ...[...applied.versions, ...applied.routines].map((name) => `Applied ${name}`),
        'The database is up to date.',
      ]);
    });
}
