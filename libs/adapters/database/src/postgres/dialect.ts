import pg from 'pg';
import { SCHEMA, type Dialect } from '../dialect';
import { administration } from './administration';
import { inspectAuthority } from './authority';
import { attributedStatement, batchStatement, callStatement, runBatch, runCall } from './calls';
import { CONNECT_TIMEOUT_MS, PooledClient, clientConfig } from './connection';
import { classify } from './faults';
import { NotifyHints } from './hints';
import { migrating } from './migrating';
import { recovery } from './recovery';
import { roleControl } from './role-control';

export const postgres: Dialect = {
  name: 'postgres',
  connectionOptions: (url, { poolSize, timeoutMs }) => ({
    type: 'postgres',
    driver: pg,
    schema: SCHEMA,
    installExtensions: false,
    poolSize,
    connectTimeoutMS: CONNECT_TIMEOUT_MS,
    // The URL goes to pg alone. TypeORM would parse it differently.
    extra: {
      ...clientConfig(url),
      Client: PooledClient,
      onConnect: (client: PooledClient) => client.inspect(),
      query_timeout: timeoutMs,
      idleTimeoutMillis: 60_000,
    },
    // An idle connection that breaks is dropped from the pool. The next call reports any outage.
    poolErrorHandler: () => undefined,
  }),
  callStatement,
  attributedStatement,
  runCall,
  batchStatement,
  runBatch,
  async enterWorkspace(query, workspaceId) {
    await query(`SELECT set_config('mailroom.workspace_id', $1, true)`, [workspaceId]);
  },
  async rollBack(runner, cause) {
    // A connection that stopped answering would not answer this either. It is discarded.
    if (classify(cause) !== 'unavailable') await runner.rollbackTransaction();
  },
  classify,
  discard: (connection) => (connection as PooledClient).abandon(),
  isBehindPooler: (connection) => !(connection as PooledClient).isDirect,
  openHints: (url) => new NotifyHints(url),
  inspectAuthority,
  migrating,
  administration,
  recovery,
  roleControl,
};
