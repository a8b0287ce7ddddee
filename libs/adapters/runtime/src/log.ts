import pino from 'pino';
import { describeError, errorCode } from './errors';
import type { Settings } from './settings';

type LogFields = Record<string, unknown>;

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

// Drivers attach queries, parameters and signed URLs to their errors, so copy only known fields.
function loggableError(error: unknown): LogFields {
  return {
    type: error instanceof Error ? error.name : undefined,
    code: errorCode(error),
    message: describeError(error),
  };
}
