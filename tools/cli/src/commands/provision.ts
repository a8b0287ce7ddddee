import { ConfigurationError, Settings } from '@mailroom/runtime';
import type { Command } from 'commander';
import { envFile, writeEnvFiles } from '../operator/env-files';
import { findOwner, operatorCommand, withDatabase, type OperatorOptions } from '../operator/owner';
import { provisionApps, readJobLimits } from '../operator/provision-apps';
import { report, say } from '../terminal';

interface ProvisionOptions extends OperatorOptions {
  out?: string;
  enable?: string[];
  disable?: string[];
  rotate?: boolean;
  retire?: boolean;
}

export function addProvision(program: Command): void {
  operatorCommand(program, 'provision')
    .description("create each app's login, grants, queues and storage scope from its manifest")
    .option('--out <dir>', 'keep one env file per app here; existing ones keep their credentials')
    .option('--enable <kinds...>', 'turn these job kinds on')
    .option('--disable <kinds...>', 'turn these job kinds off')
    .option('--rotate', 'issue new credentials beside the old ones')
    .option('--retire', 'remove every login but those in the env files')
    .action(run);
}

async function run(options: ProvisionOptions): Promise<void> {
  const owner = findOwner(options);
  // A local stack's own files come first, so that --out gets the credentials that are in use.
  const folder = owner.directory?.credentials ?? options.out;
  if (folder === undefined) {
    throw new ConfigurationError("Give --out DIR, the folder that keeps the apps' credentials.");
  }
  const { enable, disable, rotate, retire } = options;
  const request = {
    databaseUrl: owner.databaseUrl,
    storageConnectionString: owner.storageConnectionString(),
    ...readJobLimits(new Settings()),
    folder,
    enable,
    disable,
    rotate,
    retire,
  };

  const { environments, disabledKinds } = await withDatabase(owner.databaseUrl, (database) =>
    provisionApps({ ...request, database }),
  );
  if (owner.directory && options.out !== undefined) writeEnvFiles(options.out, environments);

  const files = Object.keys(environments).map((app) => envFile(options.out ?? folder, app));
  report(options, { files, disabledKinds }, [
    ...files.map((file) => `Wrote ${file}`),
    ...disabledKinds.map((kind) => `The job kind ${kind} is disabled.`),
  ]);
  if (rotate) say('Restart every app with its new file, then run `mailroom provision --retire`.');
  else if (owner.directory && (enable ?? disable)) {
    say('Restart `mailroom up` to start or stop workers to match.');
  }
}
