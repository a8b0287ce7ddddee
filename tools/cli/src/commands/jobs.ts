import { searchJobs, type JobSummary } from '@mailroom/job-truth';
import { ConfigurationError } from '@mailroom/runtime';
import type { Command } from 'commander';
import { parseId } from '../jobs/arguments';
import { conclusionLines, explainId, fieldLines } from '../jobs/explanation';
import { searchOf, withFilter, type FilterOptions } from '../jobs/filter';
import { intervene, type InterventionOptions } from '../jobs/intervene';
import { jobTable } from '../jobs/job-table';
import { operatorCommand, withOwnerDatabase, type OperatorOptions } from '../operator/owner';
import { report, say } from '../terminal';

const INTERVENTIONS = [
  ['retry', 'make a new job for each failed one; a filter takes those that need attention'],
  ['cancel', 'end jobs, or dismiss their alerts; a filter takes those that are queued'],
] as const;

export function addJobs(program: Command): void {
  const jobs = program.command('jobs').description('list, show, retry and cancel jobs');
  withFilter(operatorCommand(jobs, 'list'))
    .description('list jobs, newest first: 50, unless --limit is given')
    .option('--unresolved', 'leave out jobs that were retried or dismissed')
    .action(list);
  operatorCommand(jobs, 'show')
    .description('show one job, with its raw errors')
    .argument('<id>', 'the job', parseId)
    .action(show);
  for (const [name, description] of INTERVENTIONS) {
    withFilter(operatorCommand(jobs, name))
      .description(description)
      .argument('[ids...]', 'the jobs', (id, ids: string[]) => [...ids, parseId(id)], [])
      .option('--dry-run', 'print the jobs, and change nothing')
      .action((ids: string[], options: InterventionOptions) => intervene(name, ids, options));
  }
}

async function list({ limit = 50, ...options }: FilterOptions): Promise<void> {
  const found: JobSummary[] = [];
  await withOwnerDatabase(options, async (database) => {
    const search = { ...(await searchOf(database, options)), limit: limit + 1 };
    for await (const job of searchJobs(database, search)) found.push(job);
  });
  const items = found.slice(0, limit);
  const more = found.length > limit;
  report(options, { items, more }, items.length > 0 ? jobTable(items) : []);
  if (options.json) return;
  if (items.length === 0) say('No job matches.');
  if (more) say('There are more. Raise --limit, or narrow the filter.');
}

async function show(id: string, options: OperatorOptions): Promise<void> {
  const explanation = await withOwnerDatabase(options, (database) => explainId(database, id));
  const job = explanation?.jobs[0]?.job;
  if (explanation === undefined || job?.id !== id) {
    throw new ConfigurationError('No job has that id. `mailroom explain` takes other ids too.');
  }
  const fields = Object.entries(job).map(([name, value]): [string, string | undefined] => [
    name,
    value instanceof Date ? value.toISOString() : value?.toString(),
  ]);
  const { errors, checks, diagnosis } = explanation;
  report(options, { ...job, errors, checks, diagnosis }, [
    ...fieldLines(Object.fromEntries(fields)),
    ...conclusionLines(explanation),
  ]);
}
