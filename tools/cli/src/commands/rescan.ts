import { randomUUID } from 'node:crypto';
import { requireSchema, type Database } from '@mailroom/database';
import { ConfigurationError } from '@mailroom/runtime';
import { rescan, type Rescan, type RescanRequest } from '@mailroom/scanning';
import type { Command } from 'commander';
import { knownWorkspace, parseSince } from '../jobs/arguments';
import { operatorCommand, withOwnerDatabase, type OperatorOptions } from '../operator/owner';
import { plural, print, report, say } from '../terminal';

interface RescanOptions extends OperatorOptions {
  workspace?: string;
  since?: Date;
  before?: Date;
  engine?: string;
  signature?: string;
  all?: boolean;
  superseded?: boolean;
  dryRun?: boolean;
}

const BATCH_SIZE = 500;
const FILTERS = ['workspace', 'since', 'before', 'engine', 'signature'] as const;
const PASSED_OVER = [
  ['busy', 'being scanned or changed just now. Run this again later'],
  ['malicious', 'found malicious. After a false positive, use --signature'],
  ['superseded', 'replaced by a later upload. Add --superseded to include them'],
] as const;

export function addRescan(program: Command): void {
  operatorCommand(program, 'rescan')
    .description('scan documents again: for new signatures, or after a false positive')
    .option('--workspace <id>', 'only this workspace')
    .option(
      '--since <time>',
      'only verdicts given since this time, or an age such as 7d',
      parseSince,
    )
    .option('--before <time>', 'only verdicts given before it', parseSince)
    .option('--engine <name>', 'only verdicts of this engine, such as builtin or development')
    .option('--signature <name>', 'what this signature blocked; a clean result unblocks it')
    .option('--all', 'every document, when no filter is given')
    .option('--superseded', 'also bytes that a later upload has replaced')
    .option('--dry-run', 'list what would be rescanned, and change nothing')
    .action(async (options: RescanOptions) => {
      if (!options.all && FILTERS.every((name) => options[name] === undefined)) {
        const flags = FILTERS.map((name) => `--${name}`).join(', ');
        throw new ConfigurationError(`Say what to rescan: --all, or any of ${flags}.`);
      }
      if (options.since && options.before && options.since >= options.before) {
        throw new ConfigurationError('--since must be earlier than --before.');
      }
      await withOwnerDatabase(options, (database) => run(database, options));
    });
}

async function run(database: Database, options: RescanOptions): Promise<void> {
  await requireSchema(database);
  const request = await readRequest(database, options);
  const { dryRun, correlationId } = request;
  if (!dryRun && !options.before && !options.json) {
    const now = new Date().toISOString();
    say(`If this is interrupted, repeat it with --before ${now} to leave out what is done.`);
  }

  const counts: Record<Rescan['outcome'], number> = {
    started: 0,
    busy: 0,
    malicious: 0,
    superseded: 0,
  };
  for await (const { documentId, number, outcome } of rescan(database, request)) {
    counts[outcome] += 1;
    if (outcome === 'started' && !options.json) print(`${documentId}  version ${number}`);
  }

  const { started, ...passedOver } = counts;
  report(options, { dryRun, started, passedOver, correlationId: dryRun ? null : correlationId }, [
    `${dryRun ? 'Would start' : 'Started'} ${plural(started, 'rescan')}.`,
    ...PASSED_OVER.filter(([outcome]) => counts[outcome] > 0).map(
      ([outcome, why]) => `Passed over ${counts[outcome]}: ${why}.`,
    ),
  ]);
}

async function readRequest(database: Database, options: RescanOptions): Promise<RescanRequest> {
  const { workspace, since = null, before = null, engine = null, signature = null } = options;
  const workspaceId = await knownWorkspace(database, workspace);
  return {
    filter: { workspaceId, since, before, engine, signature },
    superseded: options.superseded ?? false,
    dryRun: options.dryRun ?? false,
    batchSize: BATCH_SIZE,
    correlationId: randomUUID(),
  };
}
