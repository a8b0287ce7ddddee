import { join } from 'node:path';
import { StartFailure, startService, type LocalService } from '@mailroom/local-services';
import {
  ConfigurationError,
  EXIT_MISCONFIGURED,
  Settings,
  type Readiness,
} from '@mailroom/runtime';
import { appsFolder } from '../operator/installation';
import { appEnvironment, type AppEnvironment } from './app-environment';
import type { DataDirectory } from './data-directory';

const HOST = '127.0.0.1';
/** Time to close connections and exit, after the drain itself. */
const AFTER_DRAIN_MS = 5_000;

/** One of the apps in dist/apps, as the local stack runs it. */
export class App {
  readonly operationsUrl: string;
  readonly environment: AppEnvironment;
  readonly logFile: string;

  constructor(
    readonly name: string,
    private readonly directory: DataDirectory,
    operationsPort: number,
    settings: Record<string, string>,
  ) {
    this.operationsUrl = `http://${HOST}:${operationsPort}`;
    this.logFile = directory.logFile(name);
    this.environment = appEnvironment(process.env, {
      ...settings,
      HOST,
      OPERATIONS_PORT: String(operationsPort),
    });
  }

  async start(signal: AbortSignal): Promise<LocalService> {
    try {
      return await startService({
        name: this.name,
        command: process.execPath,
        args: [join(appsFolder(), this.name, 'main.js')],
        env: this.environment.full,
        // The user's, since a `_FILE` setting may be a relative path.
        cwd: process.cwd(),
        logFile: this.logFile,
        pidFile: join(this.directory.pids, `${this.name}.json`),
        stop: { signal: 'SIGTERM', graceMs: new Settings().drainMs() + AFTER_DRAIN_MS },
        detached: true,
        signal,
        isReady: async () => hasStarted(await this.readiness()),
      });
    } catch (error) {
      throw this.ownExplanation(error) ?? error;
    }
  }

  /** Undefined if the app does not answer. */
  async readiness(): Promise<Readiness | undefined> {
    try {
      const signal = AbortSignal.timeout(5_000);
      return (await (await fetch(`${this.operationsUrl}/readyz`, { signal })).json()) as Readiness;
    } catch {
      return undefined;
    }
  }

  private ownExplanation(error: unknown): Error | undefined {
    if (!(error instanceof StartFailure) || error.exit.code !== EXIT_MISCONFIGURED)
      return undefined;
    const start = error.exit.output.lastIndexOf(`${this.name} cannot run: `);
    return start < 0 ? undefined : new ConfigurationError(error.exit.output.slice(start).trim());
  }
}

/** An app that waits for a dependency has started: a restart would not bring the dependency back. */
function hasStarted(readiness: Readiness | undefined): boolean {
  return (
    readiness !== undefined && (readiness.status === 'ready' || readiness.waitingFor.length > 0)
  );
}
