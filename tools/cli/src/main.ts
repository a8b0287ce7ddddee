import { allowForDistantHosts, describeError } from '@mailroom/runtime';
import { CommanderError } from 'commander';
import { EXIT_ERROR } from './exit-codes';
import { exemptLoopbackFromProxy } from './loopback-without-proxy';
import { program } from './program';
import { say } from './terminal';

// A closed pipe or terminal must not end the process before it has stopped its children.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

allowForDistantHosts();
exemptLoopbackFromProxy(process.env);

program.parseAsync().catch((error: unknown) => {
  // Commander has already printed its own errors, and reports --help as one with exit code 0.
  if (error instanceof CommanderError && error.exitCode === 0) return;
  if (!(error instanceof CommanderError)) say(`mailroom: ${describeError(error)}`);
  process.exitCode = EXIT_ERROR;
});
