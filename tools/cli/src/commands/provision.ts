import { readDatabaseIdentities, type Provisioned } from '@mailroom/provisioning';
import { ConfigurationError, Settings } from '@mailroom/runtime';
import { identityKind } from '@mailroom/storage';
import { Option, type Command } from 'commander';
import type { CredentialStore } from '../operator/credential-store';
import { EnvFiles } from '../operator/env-files';
import { leaveOldKeys } from '../operator/keys';
import {
  findOwner,
  operatorCommand,
  withDatabase,
  type OperatorOptions,
  type Owner,
} from '../operator/owner';
import {
  optionalCount,
  provisionApps,
  readJobLimits,
  type Request,
} from '../operator/provision-apps';
import { describeRemoval, removeKinds, type Removal } from '../operator/remove-kinds';
import { SecretFiles } from '../operator/secret-files';
import { report, say } from '../terminal';

interface ProvisionOptions extends OperatorOptions {
  out?: string;
  secretsDir?: string;
  enable?: string[];
  disable?: string[];
  remove?: string[];
  grant?: string[];
  revoke?: string[];
  rotate?: boolean;
  retire?: boolean;
  rotateKeys?: boolean;
  retireKeys?: boolean;
}

export function addProvision(program: Command): void {
  operatorCommand(program, 'provision')
    .description("create each app's login, grants, queues and storage scope from its manifest")
    .option('--out <dir>', 'keep one env file per app here; existing ones keep their credentials')
    .option('--secrets-dir <dir>', 'the same, as a folder per app with one file per secret')
    .option('--enable <kinds...>', 'turn these job kinds on')
    .option('--disable <kinds...>', 'turn these job kinds off')
    .addOption(
      new Option(
        '--remove <kinds...>',
        'cancel their jobs, and drop their logins and queues',
      ).conflicts(['retireKeys']),
    )
    .option('--grant <capabilities...>', 'give these optional capabilities, such as repair')
    .option('--revoke <capabilities...>', 'take them away')
    .option('--rotate', 'issue new credentials beside the old ones')
    .option('--retire', 'remove every login but those in the files')
    .option('--rotate-keys', 'put a new key before the others in each setting of keys')
    .addOption(
      new Option('--retire-keys', 'encrypt stored secrets anew, and drop the older keys').conflicts(
        ['rotateKeys', 'rotate'],
      ),
    )
    .action(run);
}

async function run(options: ProvisionOptions): Promise<void> {
  const owner = findOwner(options);
  const asked: CredentialStore[] = [];
  if (options.secretsDir !== undefined) asked.push(new SecretFiles(options.secretsDir));
  if (options.out !== undefined) asked.push(new EnvFiles(options.out));
  // A local stack's own files come first, so that the others get the credentials that are in use.
  const stores = owner.directory ? [new EnvFiles(owner.directory.credentials), ...asked] : asked;
  if (stores.length === 0) {
    throw new ConfigurationError(
      "Give --out DIR or --secrets-dir DIR, the folder that keeps the apps' credentials.",
    );
  }

  const request = readRequest(owner, stores, options);
  const result = await withDatabase(owner.databaseUrl, (database) =>
    carryOut(owner, { ...request, database }, options),
  );

  const { environments, disabledKinds, capabilities, removed = [] } = result;
  const files = (asked.length > 0 ? asked : stores).flatMap((store) =>
    Object.keys(environments).map((app) => store.path(app)),
  );
  report(options, { files, disabledKinds, capabilities, removed }, [
    ...files.map((file) => `Wrote ${file}`),
    ...disabledKinds.map((kind) => `The job kind ${kind} is disabled.`),
    ...capabilities.map((name) => `The capability ${name} is granted.`),
    ...removed.flatMap(describeRemoval),
  ]);
  sayNextSteps(owner, options);
}

function readRequest(
  owner: Owner,
  stores: CredentialStore[],
  options: ProvisionOptions,
): Omit<Request, 'database'> {
  const settings = new Settings();
  const { enable, disable, grant, revoke, rotate, retire, rotateKeys } = options;
  return {
    databaseUrl: owner.databaseUrl,
    storageConnectionString: owner.storageConnectionString(),
    storageIdentity: owner.directory ? 'none' : identityKind(settings),
    databaseIdentities: owner.directory ? undefined : readDatabaseIdentities(settings),
    sasLifetimeHours: optionalCount(settings, 'SAS_LIFETIME_HOURS', 87_600),
    ...readJobLimits(settings),
    stores,
    enable,
    disable,
    grant,
    revoke,
    rotate,
    retire,
    rotateKeys,
  };
}

async function carryOut(
  owner: Owner,
  request: Request,
  { remove, retireKeys }: ProvisionOptions,
): Promise<Provisioned & { removed?: Removal[] }> {
  if (remove) return removeKinds(owner, request, remove);
  const provisioned = await provisionApps(request);
  if (!retireKeys) return provisioned;
  // If any secret cannot be moved this throws, and every key stays.
  const moved = await leaveOldKeys(request.database, provisioned.environments);
  say(`Stored secrets moved to the newest key: ${moved}`);
  return provisionApps({ ...request, retireKeys });
}

function sayNextSteps(owner: Owner, options: ProvisionOptions): void {
  const { enable, disable, remove, grant, revoke, rotate, retire, rotateKeys } = options;
  if (grant ?? revoke) say('Restart each app whose capabilities have changed.');
  if (rotateKeys) {
    say('Restart each app that does not read its secrets from files.');
    say('When all have the new keys, `mailroom provision --retire-keys` drops the old ones.');
  }
  if (rotate && !retire) {
    say('Apps that read secrets from files now move to the new ones. Restart any others.');
    say('When all have moved, run `mailroom provision --retire`.');
  } else if (owner.directory && (enable ?? disable ?? remove)) {
    say('Restart `mailroom up` to start or stop workers to match.');
  }
}
