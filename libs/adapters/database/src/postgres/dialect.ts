import pg from 'pg';
import { SCHEMA, type Dialect } from '../dialect';
import type { Routine } from '../routine';
import { sqlName, sqlType, type SqlType } from '../shape';
import { administration } from './administration';
import { inspectAuthority } from './authority';
import { CONNECT_TIMEOUT_MS, PooledClient, clientConfig } from './connection';
import { classify } from './faults';
import { NotifyHints } from './hints';
import { migrating } from './migrating';
import { recovery } from './recovery';

const TYPE_NAMES: Record<SqlType, string> = {
  uuid: 'uuid',
  text: 'text',
  integer: 'integer',
  bigint: 'bigint',
  boolean: 'boolean',
  timestamp: 'timestamptz',
  json: 'json',
};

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
      query_timeout: timeoutMs,
      idleTimeoutMillis: 60_000,
    },
    // An idle connection that breaks is dropped from the pool. The next call reports any outage.
    poolErrorHandler: () => undefined,
  }),
  callStatement,
  // TypeORM cannot name a statement, and a named one is parsed and planned only once.
  async runCall(runner, { name }, text, values) {
    const client = (await runner.connect()) as pg.PoolClient;
    return (await client.query<Record<string, unknown>>({ name, text, values })).rows;
  },
  async enterWorkspace(query, workspaceId) {
    await query(`SELECT set_config('mailroom.workspace_id', $1, true)`, [workspaceId]);
  },
  async rollBack(runner, cause) {
    // A connection that stopped answering would not answer this either. It is discarded.
    if (classify(cause) !== 'unavailable') await runner.rollbackTransaction();
  },
  classify,
  discard: (connection) => void (connection as pg.Client).end().catch(() => undefined),
  openHints: (url) => new NotifyHints(url),
  inspectAuthority,
  migrating,
  administration,
  recovery,
};

function callStatement({ name, parameters, columns }: Routine): string {
  const values = Object.entries(parameters).map(
    ([parameter, field], index) =>
      `p_${sqlName(parameter)} => $${index + 1}::${TYPE_NAMES[sqlType(field)]}`,
  );
  const selected = Object.keys(columns).map((column) => `${sqlName(column)} AS "${column}"`);
  return `SELECT ${selected.join(', ')} FROM ${SCHEMA}.${name}(${values.join(', ')})`;
}
