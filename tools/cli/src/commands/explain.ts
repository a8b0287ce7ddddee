import { ConfigurationError } from '@mailroom/runtime';
import type { Command } from 'commander';
import { parseId } from '../jobs/arguments';
import { explainId, explanationLines } from '../jobs/explanation';
import { operatorCommand, withOwnerDatabase, type OperatorOptions } from '../operator/owner';
import { report } from '../terminal';

export function addExplain(program: Command): void {
  operatorCommand(program, 'explain')
    .description('say where a document is, why, and what to do')
    .argument('<id>', 'a document, version, job or correlation id', parseId)
    .action(async (id: string, options: OperatorOptions) => {
      const found = await withOwnerDatabase(options, (database) => explainId(database, id));
      if (found === undefined) {
        throw new ConfigurationError(
          'No job belongs to that document, version, job or correlation id. A request that was ' +
            'refused leaves none, and finished jobs age out.',
        );
      }
      const jobs = found.jobs.map(({ job, diagnosis }) => ({ ...job, diagnosis }));
      report(options, { ...found, jobs }, explanationLines(found));
    });
}
