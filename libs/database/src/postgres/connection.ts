import pg, { type ClientConfig } from 'pg';
import { TLS_PARAMETERS, hostOf, readTls } from '../tls';

export const CONNECT_TIMEOUT_MS = 4000;

/**
 * Nobody listens to a connection between the pool and TypeORM, and an unheard error ends the
 * process. The next statement on it reports the break.
 */
export class PooledClient extends pg.Client {
  constructor(config?: ClientConfig) {
    super(config);
    this.on('error', () => undefined);
  }
}

export function clientConfig(address: string): ClientConfig {
  const url = new URL(address);
  const { mode, ca } = readTls(url, 'disable');
  // pg would let its own reading of these replace `ssl`.
  for (const name of TLS_PARAMETERS) url.searchParams.delete(name);
  return {
    connectionString: url.href,
    // Without `host`, a server named by its IP address would be verified as localhost.
    ssl: mode !== 'disable' && {
      host: hostOf(url),
      ca,
      rejectUnauthorized: mode === 'verify-full',
    },
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
  };
}
