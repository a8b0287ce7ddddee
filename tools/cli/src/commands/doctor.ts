import { containersOf, readManifests } from '@mailroom/manifest';
import { Settings } from '@mailroom/runtime';
import { Option, type Command } from 'commander';
import { checkApp } from '../doctor/app-checks';
import { Examiner, needs, type Check } from '../doctor/check';
import { checkLeftovers } from '../doctor/leftover-checks';
import { checkContainer, checkDatabase, checkQueues } from '../doctor/owner-checks';
import { checkScanner } from '../doctor/scanner-checks';
import { EXIT_BLOCKED, EXIT_OK } from '../exit-codes';
import { columns } from '../columns';
import type { CredentialStore } from '../operator/credential-store';
import { EnvFiles } from '../operator/env-files';
import { appsFolder } from '../operator/installation';
import { findOwner, operatorCommand, type OperatorOptions, type Owner } from '../operator/owner';
import { SecretFiles } from '../operator/secret-files';
import { patienceMs } from '../patience';
import { readRunningStack } from '../stack/stack-file';
import { report } from '../terminal';

interface DoctorOptions extends OperatorOptions {
  envDir?: string;
  secretsDir?: string;
}

export function addDoctor(program: Command): void {
  operatorCommand(program, 'doctor')
    .description("check connections, schema, queues, each app's permissions and the scanner")
    .addOption(
      new Option('--env-dir <dir>', 'what `provision --out` wrote').conflicts('secretsDir'),
    )
    .option('--secrets-dir <dir>', 'what `provision --secrets-dir` wrote')
    .action(async (options: DoctorOptions) => {
      const checks = await examine(options);
      const healthy = checks.every(({ status }) => status !== 'failed');
      const rows = checks.map(({ status, name, detail, remedy = '' }) => [
        status,
        name,
        `${detail} ${remedy}`,
      ]);
      report(options, { healthy, checks }, columns(rows));
      // A connection to something silent would keep the process alive.
      process.stdout.write('', () => process.exit(healthy ? EXIT_OK : EXIT_BLOCKED));
    });
}

async function examine(options: DoctorOptions): Promise<Check[]> {
  const owner = findOwner(options);
  const examiner = new Examiner(patienceMs(new Settings()));
  const manifests = await readManifests(appsFolder());
  const store = credentialStore(options, owner);

  const database = checkDatabase(examiner, owner, manifests);
  const kinds = database.then(({ kinds }) => kinds?.map(({ kind }) => kind));
  const queues = database.then(async ({ kinds }) =>
    kinds === undefined
      ? [{ name: 'queues', ...needs('the job kinds, from the database') }]
      : Promise.all(kinds.map((kind) => checkQueues(examiner, owner, kind))),
  );
  const leftovers = database.then(async ({ kinds }) =>
    kinds === undefined
      ? [{ name: 'leftovers', ...needs('the job kinds, from the database') }]
      : checkLeftovers(examiner, owner, manifests, store),
  );
  const apps = store
    ? manifests.map((manifest) => checkApp(examiner, manifest, store, kinds))
    : [Promise.resolve([{ name: 'apps', ...needs('--env-dir or --secrets-dir') }])];

  const groups = await Promise.all([
    database.then(({ checks }) => checks),
    Promise.all(containersOf(manifests).map((name) => checkContainer(examiner, owner, name))),
    queues,
    leftovers,
    ...apps,
    checkScanner(examiner, scannerSettings(owner)),
  ]);
  return groups.flat();
}

function credentialStore(options: DoctorOptions, owner: Owner): CredentialStore | undefined {
  if (options.secretsDir !== undefined) return new SecretFiles(options.secretsDir);
  const folder = options.envDir ?? owner.directory?.credentials;
  return folder === undefined ? undefined : new EnvFiles(folder);
}

function scannerSettings({ directory }: Owner): Settings {
  if (directory === undefined) return new Settings();
  return new Settings(readRunningStack(directory).processes['scan-worker']?.env ?? {});
}
