import { rmSync } from 'node:fs';
import { Database } from '@mailroom/database';
import { borrowAzurite, type BorrowedAzurite } from './azurite-pool';
import { startPostgresServer, type DatabaseServer } from './database-server';
import { migrateAt } from './migrated-cluster';
import { scratchFolder } from './run-folder';
import { TestSystem, type SystemOptions } from './test-system';

/** A database server and an Azurite, and the installations that are open on them. */
export class Servers {
  private readonly open: TestSystem[] = [];

  private constructor(
    private readonly folder: string,
    private readonly server: DatabaseServer,
    private readonly azurite: BorrowedAzurite,
  ) {}

  static async start(startServer = startPostgresServer): Promise<Servers> {
    const folder = scratchFolder();
    const [server, azurite] = await Promise.all([startServer(folder), borrowAzurite()]);
    return new Servers(folder, server, azurite);
  }

  async empty(): Promise<TestSystem> {
    return this.systemOn(await this.server.createDatabase());
  }

  async install(options: SystemOptions = {}): Promise<TestSystem> {
    const system = await this.systemOn(
      (await this.server.copyMigratedDatabase?.()) ??
        (await migrateAt(await this.server.createDatabase())),
    );
    // Never part of the template: logins belong to the server, and tests alter them.
    await system.provisionApps(options);
    return system;
  }

  get openCount(): number {
    return this.open.length;
  }

  /** Closes all but the first `kept` installations. */
  async closeSystemsAfter(kept: number): Promise<void> {
    for (const system of this.open.splice(kept)) await system.close();
  }

  async stop(): Promise<void> {
    await this.closeSystemsAfter(0);
    await Promise.all([this.server.stop(), this.azurite.giveBack()]);
    rmSync(this.folder, { recursive: true });
  }

  private async systemOn(ownerUrl: string): Promise<TestSystem> {
    const owner = await Database.connect(ownerUrl);
    const system = new TestSystem(this.server, this.azurite, ownerUrl, owner);
    this.open.push(system);
    await system.emptyQueues();
    return system;
  }
}
