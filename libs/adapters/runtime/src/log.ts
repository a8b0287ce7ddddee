import pino from 'pino';
import { DependencyUnavailable, describeError, errorCode } from './errors';
import type { Settings } from './settings';

/** An error goes under `error`. As `err`, pino would copy all that a driver has attached to it. */
type LogFields = Record<string, unknown> & { err?: never };

/** JSON lines on standard output. Pass identifiers and codes, never users' text. */
export abstract class Log {
  abstract debug(fields: LogFields, message: string): void;
  abstract info(fields: LogFields, message: string): void;
  abstract warn(fields: LogFields, message: string): void;
  abstract error(fields: LogFields, message: string): void;
  abstract child(fields: LogFields): Log;
}

export function createLog(app: string, settings: Settings): Log {
  return pino({
    level: settings.choice('LOG_LEVEL', ['debug', 'info', 'warn', 'error', 'silent'], 'info'),
    base: { app, pid: process.pid },
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
    serializers: { error: loggableError },
  });
}

/** For the `catch` of upkeep that comes round again. An outage is left to the heartbeat to report. */
export function logUnlessOutage(log: Log, message: string): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof DependencyUnavailable)) log.error({ error }, message);
    return undefined;
  };
}

// Drivers attach queries, parameters and signed URLs to their errors, so copy only known fields.
function loggableError(error: unknown): LogFields {
  return {
    type: error instanceof Error ? error.name : undefined,
    code: errorCode(error),
    message: describeError(error),
  };
}
