import { once } from 'node:events';
import { Mailroom } from '@mailroom/client';
import { installationRoot } from '@mailroom/local-services';
import { ConfigurationError, Settings, describeError } from '@mailroom/runtime';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { EXIT_OK } from '../exit-codes';
import { patienceMs } from '../patience';
import { DEFAULT_DATA_DIRECTORY, DataDirectory } from '../stack/data-directory';
import { abortOnInterruption } from '../stack/interruption';
import { LocalStack, type RunningStack } from '../stack/local-stack';
import { reloadOnChange } from '../stack/reload';
import { stopRemovedApps } from '../stack/removed-apps';
import { Sources } from '../stack/sources';
import { watchDependencies } from '../stack/watch-dependencies';
import { showNextStep, showSamples } from '../stack/welcome';
import { say } from '../terminal';
import { findFiles, type FoundFile } from '../upload/find-files';
import { uploadFiles } from '../upload/upload-files';

interface UpOptions {
  once?: boolean;
  json?: boolean;
  watch?: boolean;
  dataDir: string;
  port: number;
}

const INTERRUPTED = new Error('Interrupted before every file had its verdict.');

export function addUp(program: Command): void {
  program
    .command('up [paths...]')
    .description('run the whole system on this machine, and upload any files and folders given')
    .option('--once', 'then stop: exit 0 if all are clean, 1 if any is blocked, 2 on an error')
    .option('--json', 'print one JSON line per file, and nothing else, on standard output')
    .addOption(
      new Option('--watch', 'rebuild and restart an app when its source changes').conflicts('once'),
    )
    .option('--data-dir <dir>', 'where the stack keeps everything', DEFAULT_DATA_DIRECTORY)
    .option('--port <number>', "the API's port; 0 picks one", parsePort, 3000)
    .action(up);
}

async function up(paths: string[], options: UpOptions): Promise<void> {
  const files = findFiles(paths, options.dataDir);
  const patience = patienceMs(new Settings());
  // Before the start, so that an edit made during it is seen.
  const sources = options.watch ? new Sources(installationRoot()) : undefined;

  const ending = abortOnInterruption(INTERRUPTED);
  process.on('uncaughtException', (error) => ending.abort(error));

  const stack = new LocalStack(new DataDirectory(options.dataDir), options.port, ending.signal);
  let reloading: Promise<void> | undefined;
  try {
    const running = await stack.start();
    const limitMs = options.once ? patience : Infinity;
    const fail = (error: unknown): void => ending.abort(error);
    watchDependencies(running.apps.list(), limitMs, ending.signal).catch(fail);
    stopRemovedApps(running, ending.signal).catch(fail);
    if (sources) reloading = reloadOnChange(sources, running, ending.signal).catch(fail);

    const work = useStack(running, files, options, patience, ending.signal);
    if (options.once) process.exitCode = await work;
    else await serve(work, running, ending.signal);
  } catch (error) {
    const cause: unknown = ending.signal.aborted ? ending.signal.reason : error;
    if (cause !== INTERRUPTED || options.once) throw cause;
  } finally {
    ending.abort();
    await reloading;
    await stack.stop();
  }
}

async function useStack(
  stack: RunningStack,
  files: FoundFile[],
  options: UpOptions,
  patience: number,
  signal: AbortSignal,
): Promise<number> {
  const { apiUrl: url, workspaces } = stack;
  const api = new Mailroom({ url, key: workspaces[0].memberKey, retryForMs: patience, signal });
  if (files.length === 0) {
    if (stack.isFirstStart && !options.json) await showSamples(api);
    return EXIT_OK;
  }
  if (stack.disabledKinds.includes('scan')) {
    throw new ConfigurationError(
      'Scanning is disabled, so no file would get a verdict. Run `mailroom provision --enable scan`.',
    );
  }
  return uploadFiles(api, files, options);
}

/** Keeps the stack running until the signal, whatever becomes of the uploads. */
async function serve(
  work: Promise<number>,
  stack: RunningStack,
  signal: AbortSignal,
): Promise<void> {
  await work.catch((error: unknown) => {
    signal.throwIfAborted();
    say(`mailroom: ${describeError(error)}`);
  });
  signal.throwIfAborted();
  showNextStep(stack);
  await once(signal, 'abort');
  signal.throwIfAborted();
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 0 to 65535.');
}
