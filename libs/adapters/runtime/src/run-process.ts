import { allowForDistantHosts } from './address-attempts';
import { ConfigurationError, DependencyUnavailable, describeError, stackFrames } from './errors';
import { Health } from './health';
import { listen } from './listen';
import { createLog, type Log } from './log';
import { Metrics } from './metrics';
import { createOperationsServer } from './operations-server';
import { Settings } from './settings';
import type { Tracer } from './tracer';
import { startTracing } from './tracing';

/** EX_CONFIG in sysexits.h. It tells a supervisor that a restart will not help. */
export const EXIT_MISCONFIGURED = 78;

export interface ProcessContext {
  settings: Settings;
  log: Log;
  health: Health;
  metrics: Metrics;
  /** Only while tracing is on. */
  tracer?: Tracer;
}

export type Stop = () => Promise<void>;

/** Runs an app from start to exit. SIGTERM or SIGINT calls the function that `start` returned. */
export function runProcess(app: string, start: (context: ProcessContext) => Promise<Stop>): void {
  const crash = (error: unknown): never => exitWith(app, error);
  process.on('uncaughtException', crash);
  allowForDistantHosts();
  live(app, start).then(() => process.exit(0), crash);
}

async function live(app: string, start: (context: ProcessContext) => Promise<Stop>): Promise<void> {
  // Secrets are looked for every few seconds, and `process.env` is slow to read and to list.
  const settings = new Settings({ ...process.env });
  const log = createLog(app, settings);
  const health = new Health(log);
  const metrics = new Metrics();
  metrics.includeProcessMetrics(app, health);
  const tracer = await startTracing(app, settings, log);

  const operations = createOperationsServer(health, metrics);
  const operationsPort = await listen(operations, settings, 'OPERATIONS_PORT', 9464);

  // Work may begin before `start` returns, so a signal during startup waits for it and then drains.
  const signalled = new Promise<string>((resolve) => {
    process.on('SIGTERM', resolve).on('SIGINT', resolve);
  });
  const stop = await start({ settings, log, health, metrics, tracer });
  health.enter('running');
  log.info({ operationsPort }, 'started');

  log.info({ signal: await signalled }, 'draining');
  health.enter('draining');
  await stop();
  await tracer?.close();
  log.info({}, 'stopped');
}

function exitWith(app: string, error: unknown): never {
  const expected = error instanceof ConfigurationError || error instanceof DependencyUnavailable;
  const frames = expected ? [] : stackFrames(error).map((frame) => `    ${frame}`);
  process.stderr.write([`${app} cannot run: ${describeError(error)}`, ...frames, ''].join('\n'));
  process.exit(error instanceof ConfigurationError ? EXIT_MISCONFIGURED : 1);
}
