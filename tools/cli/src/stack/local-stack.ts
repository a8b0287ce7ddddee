import { rmSync } from 'node:fs';
import { migrate } from '@mailroom/database';
import { ensurePostgres, freePort } from '@mailroom/local-services';
import { Settings } from '@mailroom/runtime';
import { EnvFiles } from '../operator/env-files';
import { migrationsFolder } from '../operator/installation';
import { withDatabase } from '../operator/owner';
import { provisionApps, readJobLimits, type ProvisionedApps } from '../operator/provision-apps';
import { findUnprovenVerdicts } from '../operator/unproven-verdicts';
import { say } from '../terminal';
import { App } from './app';
import type { DataDirectory } from './data-directory';
import { lockDirectory } from './directory-lock';
import { ensureKeys, type StackKeys } from './keys';
import { stopLeftovers } from './leftovers';
import { chooseApiPort } from './ports';
import { chooseScanner } from './scanner-choice';
import { restoreStorage, startServices } from './services';
import { writeStackFile, type StackFile } from './stack-file';
import { Supervisor } from './supervisor';

export interface RunningStack extends StackKeys {
  directory: DataDirectory;
  apiUrl: string;
  apps: App[];
  disabledKinds: string[];
  isFirstStart: boolean;
}

/** The one app that takes requests. Every other is known only by its manifest. */
const API = 'api';

/** The whole system on one machine. Call `stop` however `start` ends. */
export class LocalStack {
  private readonly supervisor: Supervisor;
  private unlock: (() => void) | undefined;
  private restoreStorage: (() => Promise<void>) | undefined;
  private publish: (() => void) | undefined;

  constructor(
    private readonly directory: DataDirectory,
    private readonly askedPort: number,
    signal: AbortSignal,
  ) {
    this.supervisor = new Supervisor(signal, async (name) => {
      if (name === 'azurite') await this.restoreStorage?.();
      this.publish?.();
    });
  }

  async start(): Promise<RunningStack> {
    const { directory, supervisor } = this;
    const settings = new Settings();
    const limits = readJobLimits(settings);
    const scanner = chooseScanner(settings);

    await this.takeDirectory();
    const port = await chooseApiPort(this.askedPort);
    await ensurePostgres(say);
    say(`Starting a local stack in ${directory.root}`);
    say('It is for development and evaluation: a crash can lose the last few seconds of uploads.');
    if (settings.names().includes('DATABASE_URL')) {
      say('DATABASE_URL is ignored: the local stack runs a database of its own.');
    }
    if (scanner.warning) say(scanner.warning);

    const { owner, ...services } = await startServices(supervisor, directory, scanner.signatures);
    const { provisioned, keys, isNew } = await withDatabase(owner.databaseUrl, async (database) => {
      await migrate(database, migrationsFolder());
      const unproven = await findUnprovenVerdicts(database, directory);
      if (unproven) say(`${unproven.detail}\n${unproven.remedy}\n`);
      const stores = [new EnvFiles(directory.credentials)];
      return {
        provisioned: await provisionApps({
          ...owner,
          ...limits,
          database,
          stores,
          grant: ['repair'],
        }),
        ...(await ensureKeys(database, directory)),
      };
    });
    this.restoreStorage = () =>
      restoreStorage(owner.storageConnectionString, provisioned.manifests);
    const shared = { ...scanner.settings, ...services.settings };
    const { apps, processes } = await this.startApps(provisioned, shared, port);

    const apiUrl = `http://127.0.0.1:${port}`;
    this.publish = () =>
      writeStackFile(directory, {
        pid: process.pid,
        apiUrl,
        ...keys,
        processes: processes(),
        services: supervisor.pids('service'),
        owner,
      });
    this.publish();
    say(`Mailroom is running at ${apiUrl}`);
    const { disabledKinds } = provisioned;
    return { ...keys, directory, apiUrl, apps, disabledKinds, isFirstStart: isNew };
  }

  async stop(): Promise<void> {
    if (this.publish) say('Stopping.');
    await this.supervisor.stopAll();
    this.unlock?.();
  }

  private async takeDirectory(): Promise<void> {
    this.directory.create();
    this.unlock = await lockDirectory(this.directory);
    // Programs wait for this file, so an old one must not tell them that the stack is ready.
    rmSync(this.directory.stackFile, { force: true });
    await stopLeftovers(this.directory);
  }

  private async startApps(
    { manifests, environments, disabledKinds }: ProvisionedApps,
    shared: Record<string, string>,
    apiPort: number,
  ): Promise<{ apps: App[]; processes: () => StackFile['processes'] }> {
    const apps: App[] = [];
    for (const { app: name, kinds } of manifests) {
      if (kinds.length > 0 && kinds.every(({ kind }) => disabledKinds.includes(kind))) {
        say(`Not starting ${name}: its job kinds are disabled.`);
        continue;
      }
      const own = { ...shared, ...environments[name], ...(name === API && { PORT: `${apiPort}` }) };
      apps.push(new App(name, this.directory, await freePort(), own));
    }

    const { supervisor } = this;
    const started = await Promise.all(
      apps.map(async (app) => {
        const tier = app.name === API ? 'api' : 'background';
        return {
          app,
          service: await supervisor.adopt(app.name, tier, app.start(supervisor.signal)),
        };
      }),
    );
    const processes = (): StackFile['processes'] =>
      Object.fromEntries(
        started.map(({ app: { name, operationsUrl, environment }, service: { pid } }) => [
          name,
          { pid, operationsUrl, env: environment.recorded },
        ]),
      );
    return { apps, processes };
  }
}
