export { allowForDistantHosts } from './address-attempts';
export { BYTE_ORDER_MARK, csvLine } from './csv';
export { backoffMs } from './backoff';
export {
  ConfigurationError,
  DependencyUnavailable,
  describeError,
  errorCode,
  stackFrames,
} from './errors';
export { Health, type Readiness } from './health';
export { NoTunnel, endpointOf, ignoringErrors, startTls, type HttpProxy } from './http-proxy';
export { listen } from './listen';
export { Log, createLog, logUnlessOutage } from './log';
export type { Counter, Gauge, Histogram } from 'prom-client';
export { Metrics } from './metrics';
export { ProxySettings } from './proxy-settings';
export { EXIT_MISCONFIGURED, runProcess, type ProcessContext, type Stop } from './run-process';
export { SECRET_REREAD_MS, Settings, type Environment } from './settings';
export { Tracer } from './tracer';
export { normalized } from './unicode';
export { uuidOf } from './uuid';
export { TICK_SLACK_MS, pause, unlessAborted, untilTick } from './waiting';
export { HINT_GAP_MS, HINT_RECHECK_MS, WakeSignal } from './wake-signal';
