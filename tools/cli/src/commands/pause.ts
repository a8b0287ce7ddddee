import { pauseJobKind } from '@mailroom/job-truth';
import { ConfigurationError } from '@mailroom/runtime';
import type { Command } from 'commander';
import { knownKinds } from '../jobs/arguments';
import { operatorCommand, withOwnerDatabase, type OperatorOptions } from '../operator/owner';
import { report } from '../terminal';

export function addPause(program: Command): void {
  operatorCommand(program, 'pause <kind>')
    .description('start no more jobs of a kind; running ones finish, and new ones wait')
    .action((kind: string, options: OperatorOptions) => setPaused(kind, true, options));
  operatorCommand(program, 'resume <kind>')
    .description('start the jobs of a paused kind again')
    .action((kind: string, options: OperatorOptions) => setPaused(kind, false, options));
}

async function setPaused(kind: string, paused: boolean, options: OperatorOptions): Promise<void> {
  const { state } = await withOwnerDatabase(options, async (database) => {
    await knownKinds(database, kind);
    return database.callOne(pauseJobKind, { kind, paused });
  });
  if (state === 'disabled') {
    throw new ConfigurationError(
      `${kind} jobs are disabled. \`mailroom provision --enable ${kind}\` enables them.`,
    );
  }
  report(options, { kind, state }, [`${kind} jobs are ${state}.`]);
}
