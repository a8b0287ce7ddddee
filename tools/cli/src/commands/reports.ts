import { isUuid } from '@mailroom/database';
import { REPORTS_CONTAINER, reviewRoutines, settleReport } from '@mailroom/reports';
import { ConfigurationError } from '@mailroom/runtime';
import type { Command } from 'commander';
import {
  findOwner,
  operatorCommand,
  withDatabase,
  withOwnerDatabase,
  type OperatorOptions,
} from '../operator/owner';
import { ownerStorage } from '../operator/owner-storage';
import { report } from '../terminal';

const REFUSALS = {
  not_quarantined: 'That report does not need review. See `mailroom reports list`.',
  settled_otherwise: 'That report has been settled already, or its document deleted.',
  staging_damaged: 'The staged copy is missing or damaged too. Discard the report, and ask again.',
};

export function addReports(program: Command): void {
  const reports = program.command('reports').description('reports that need review');
  operatorCommand(reports, 'list').description('list them').action(list);
  operatorCommand(reports, 'settle <job>')
    .description('decide what becomes of a partial result')
    .option('--complete', 'serve the staged copy, if it matches the ledger')
    .option('--discard', 'delete what was written')
    .action(settle);
}

async function list(options: OperatorOptions): Promise<void> {
  const items = await withOwnerDatabase(options, (database) =>
    database.call(reviewRoutines.findQuarantined, { jobId: null }),
  );
  const lines = items.map(
    ({ jobId, documentId, since }) => `${jobId}  document ${documentId}  ${since.toISOString()}`,
  );
  report(options, { items }, lines.length > 0 ? lines : ['No report needs review.']);
}

async function settle(
  jobId: string,
  options: OperatorOptions & { complete?: boolean; discard?: boolean },
): Promise<void> {
  if (!isUuid(jobId)) throw new ConfigurationError("Name the report by its job's id, a UUID.");
  if (options.complete === options.discard) {
    throw new ConfigurationError('Give either --complete or --discard.');
  }
  const owner = findOwner(options);
  const resolution = options.complete ? 'completed' : 'discarded';
  const storage = await ownerStorage(owner, [
    { type: 'container', name: REPORTS_CONTAINER, rights: ['read', 'delete'] },
  ]);
  const outcome = await withDatabase(owner.databaseUrl, (database) =>
    settleReport(database, storage, jobId, resolution),
  );
  if (outcome !== 'settled') throw new ConfigurationError(REFUSALS[outcome]);
  report(options, { jobId, resolution }, [`The report is ${resolution}.`]);
}
