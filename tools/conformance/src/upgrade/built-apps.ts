import { join } from 'node:path';
import { installationRoot } from '@mailroom/local-services';
import { AppProcess, until, type Row, type TestSystem } from '@mailroom/testing';

const DEVELOPMENT_ENGINE = {
  SCAN_ENGINE: 'development',
  ALLOW_UNSAFE_DEVELOPMENT_SCAN_ENGINE: 'true',
  DEPLOYMENT_ENVIRONMENT: 'test',
};

/**
 * The built dispatcher and scan-worker, under their own credentials, for the length of a test. Jobs
 * need their messages, so that those of an older release are put to use.
 */
export class BuiltApps {
  private readonly apps = new Map<string, AppProcess>();

  private constructor(private readonly system: TestSystem) {}

  static async start(system: TestSystem): Promise<BuiltApps> {
    const apps = new BuiltApps(system);
    await Promise.all([apps.restart('dispatcher'), apps.restart('scan-worker')]);
    return apps;
  }

  async restart(name: string): Promise<void> {
    const earlier = this.apps.get(name);
    earlier?.signal('SIGTERM');
    await earlier?.exited;

    const main = join(installationRoot(), 'dist', 'apps', name, 'main.js');
    const app = new AppProcess(main, {
      ...this.system.credentials[name],
      ...DEVELOPMENT_ENGINE,
      WORKER_DIRECT_CLAIMS: 'false',
    });
    this.system.onClose(() => app.kill());
    this.apps.set(name, app);
    await app.logged('started');
  }

  /** The job's row, once it is terminal. */
  finish(jobId: string): Promise<Row> {
    return until(async () => {
      for (const app of this.apps.values()) if (!app.running) throw new Error(app.stderr);
      const job = await this.system.tables.row('job', { id: jobId });
      return job.finished_at !== null && job;
    });
  }
}
