import { auditRoutines } from '@mailroom/audit';
import { ConfigurationError } from '@mailroom/runtime';
import type { Command } from 'commander';
import { operatorCommand, withOwnerDatabase, type OperatorOptions } from '../operator/owner';
import { report } from '../terminal';

export function addAuditRetention(program: Command): void {
  operatorCommand(program, 'audit-retention [days]')
    .description('show or set how long the audit trail is kept; no app can shorten it')
    .action(async (given: string | undefined, options: OperatorOptions) => {
      const asked = { days: given === undefined ? null : parseDays(given) };
      const { days } = await withOwnerDatabase(options, (database) =>
        database.callOne(auditRoutines.setRetention, asked),
      );
      report(options, { days }, [`The audit trail is kept for at least ${days} days.`]);
    });
}

function parseDays(text: string): number {
  const days = Number(text);
  if (/^\d+$/.test(text) && days >= 8 && days <= 36_500) return days;
  throw new ConfigurationError('The days must be a whole number from 8 to 36500.');
}
