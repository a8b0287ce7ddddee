import type { Database } from '@mailroom/database';
import { JOB_STATUSES, type JobSearch } from '@mailroom/job-truth';
import { Option, type Command } from 'commander';
import type { OperatorOptions } from '../operator/owner';
import { knownKinds, parseCount, parseId, parseSince } from './arguments';

export interface FilterOptions
  extends OperatorOptions, Pick<JobSearch, 'kind' | 'status' | 'since' | 'limit' | 'unresolved'> {
  workspace?: string;
  document?: string;
  error?: string;
}

export function withFilter(command: Command): Command {
  return command
    .option('--kind <kind>', 'only this kind')
    .addOption(new Option('--status <status>', 'only this status').choices(JOB_STATUSES))
    .option('--error <category>', 'only this last error, such as scanner_unavailable')
    .option('--workspace <id>', 'only this workspace', parseId)
    .option('--document <id>', 'only this document', parseId)
    .option('--since <when>', 'only jobs created since: an age such as 2h, or a time', parseSince)
    .option('--limit <count>', 'at most this many, the newest', parseCount);
}

export function hasFilter(options: FilterOptions): boolean {
  const { kind, status, error, workspace, document, since } = options;
  return [kind, status, error, workspace, document, since].some((value) => value !== undefined);
}

export async function searchOf(database: Database, options: FilterOptions): Promise<JobSearch> {
  const { kind, status, since, limit, unresolved } = options;
  await knownKinds(database, kind);
  const { workspace: workspaceId, document: documentId, error: category } = options;
  return { kind, status, since, limit, unresolved, workspaceId, documentId, category };
}
