import { readPolicy, reconcile, type Finding, type Report } from '@mailroom/reconciliation';
import type { Command } from 'commander';
import { EXIT_BLOCKED, EXIT_ERROR, EXIT_OK } from '../exit-codes';
import { operatorCommand, withDatabase, type OperatorOptions } from '../operator/owner';
import { findReconcilerAccess } from '../operator/reconciler-access';
import { report, say, type Lines } from '../terminal';

interface ReconcileOptions extends OperatorOptions {
  repair?: boolean;
  prune?: boolean;
  deleteOrphanBlobs?: boolean;
}

export function addReconcile(program: Command): void {
  operatorCommand(program, 'reconcile')
    .description(
      'check that SQL, queues and blobs agree; exits 0 if so, 1 with findings, 2 on an error',
    )
    .option('--repair', 'have lost wake-ups sent again')
    .option('--prune', 'remove the jobs and events that have aged out')
    .option('--delete-orphan-blobs', 'delete old blobs that nothing refers to')
    .action(run);
}

async function run(options: ReconcileOptions): Promise<void> {
  const capabilities: string[] = [];
  if (options.repair) capabilities.push('repair');
  if (options.prune) capabilities.push('retention');
  if (options.deleteOrphanBlobs) capabilities.push('orphan-deletion');
  const access = await findReconcilerAccess(options, capabilities);
  const policy = readPolicy(access.settings);

  const result = await withDatabase(access.databaseUrl, async (database) => {
    const { storage, containers } = await access.open(database);
    return reconcile({ database, storage, policy, capabilities }, containers);
  });

  report(options, result, describe(result, options));
  for (const { step, message } of result.errors) say(`mailroom: ${step} failed: ${message}`);
  process.exitCode = exitCodeOf(result);
}

function exitCodeOf({ healthy, errors }: Report): number {
  if (healthy) return EXIT_OK;
  return errors.length > 0 ? EXIT_ERROR : EXIT_BLOCKED;
}

function describe(result: Report, options: ReconcileOptions): Lines {
  const { repair = false, prune = false } = options;
  return [
    ...result.findings.flatMap(describeFinding),
    ...result.kinds.map(
      ({ kind, state, backlog, running, depth, poisonDepth }) =>
        `${kind} (${state}): ${backlog} due, ${running} running, ${depth ?? '?'} on the queue, ` +
        `${poisonDepth ?? '?'} on the poison queue`,
    ),
    ...result.containers.map(
      ({ container, blobs, bytes, inGrace, shielded, deleted }) =>
        `${container}: ${blobs} blobs, ${bytes} bytes, ${inGrace} in grace, ${shielded} shielded` +
        (options.deleteOrphanBlobs ? `, ${deleted} deleted` : ''),
    ),
    repair && `Wake-ups to be sent again: ${result.redispatched}`,
    prune && `Jobs removed: ${result.pruned}`,
    prune && `Events removed: ${result.prunedEvents}`,
    result.healthy && 'No findings.',
  ];
}

function describeFinding(finding: Finding): string[] {
  const { code, count, oldestSeconds, summary, samples, action } = finding;
  const pairs = (sample: object): string =>
    Object.entries(sample)
      .map((pair) => pair.join(' '))
      .join(', ');
  return [
    `${code}: ${count}${oldestSeconds === null ? '' : `, the oldest for ${oldestSeconds} s`}`,
    `  ${summary}`,
    ...samples.map((sample) => `    ${pairs(sample)}`),
    `  Next: ${action}`,
    '',
  ];
}
