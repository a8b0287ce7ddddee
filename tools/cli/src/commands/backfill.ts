import { randomUUID } from 'node:crypto';
import { requireSchema, type Database } from '@mailroom/database';
import { backfill } from '@mailroom/job-truth';
import type { Command } from 'commander';
import { knownKinds, knownWorkspace } from '../jobs/arguments';
import { operatorCommand, withOwnerDatabase, type OperatorOptions } from '../operator/owner';
import { plural, report } from '../terminal';

interface BackfillOptions extends OperatorOptions {
  workspace?: string;
  outdated?: boolean;
  all?: boolean;
  fireRules?: boolean;
  dryRun?: boolean;
}

// A batch holds its documents' locks, so edits to them wait for it.
const BATCH_SIZE = 200;

export function addBackfill(program: Command): void {
  operatorCommand(program, 'backfill <kind>')
    .description('run a worker over existing versions that have its fact and lack its output')
    .option('--outdated', 'also those whose output is from an earlier revision of the handler')
    .option('--all', 'for a worker that runs on request: every clean upload, requested or not')
    .option('--fire-rules', 'let automations act on the facts that these jobs publish')
    .option('--workspace <id>', 'only this workspace')
    .option('--dry-run', 'count, and change nothing')
    .action((kind: string, options: BackfillOptions) =>
      withOwnerDatabase(options, (database) => run(database, kind, options)),
    );
}

async function run(database: Database, kind: string, options: BackfillOptions): Promise<void> {
  const { workspace, outdated = false, fireRules: firesRules = false, dryRun = false } = options;
  await requireSchema(database);
  await knownKinds(database, kind);
  const workspaceId = await knownWorkspace(database, workspace);

  const correlationId = randomUUID();
  const { started, revision, busy, failed } = await backfill(database, {
    kind,
    workspaceId,
    outdated,
    firesRules,
    dryRun,
    correlationId,
    all: options.all ?? false,
    batchSize: BATCH_SIZE,
  });
  const result = { kind, dryRun, revision, started, passedOver: { busy, failed } };
  report(options, { ...result, correlationId: dryRun ? null : correlationId }, [
    revision !== null && `The handler is at revision ${revision}.`,
    `${dryRun ? 'Would start' : 'Started'} ${plural(started, `${kind} job`)}.`,
    busy > 0 && `Passed over ${busy}: a job is queued or running.`,
    failed > 0 && `Passed over ${failed}: a job needs attention. See \`mailroom jobs list\`.`,
  ]);
}
