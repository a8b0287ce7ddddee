export { AppProcess } from './app-process';
export { asWorker, giveVerdict } from './as-worker';
export { makeCertificate, type Certificate } from './certificate';
export { startBlankServer, startPostgresServer, type DatabaseServer } from './database-server';
export { FaultProxy, type Interceptor, type Link } from './fault-proxy';
export { MIGRATIONS } from './migrated-cluster';
export {
  DELIVERY_WORKER,
  plantDelivery,
  plantWebhook,
  type PlantedDelivery,
} from './plant-delivery';
export { Receiver } from './receiver';
export { RecordedLog } from './recorded-log';
export { REPORT_WORKER, requestReport, type RequestedReport } from './request-report';
export { Servers } from './servers';
export { LONG_AGO, type Row } from './tables';
export { SqlServerStandIn } from './tds/stand-in';
export { useTokenEndpoint } from './token-endpoint';
export { TestSystem, WORD_COUNT_WORKER, type SystemOptions, type Uploaded } from './test-system';
export { latch, until } from './until';
export { useSystems, type Systems } from './use-systems';
