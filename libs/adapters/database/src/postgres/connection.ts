import pg, { type ClientConfig } from 'pg';
import { TLS_PARAMETERS, hostOf, readTls } from '../tls';
import { OptionalTlsConnection } from './optional-tls';

export const CONNECT_TIMEOUT_MS = 4000;

const THIS_MACHINE = /^(|localhost|127(\.\d+){3}|::1)$/;

interface Config extends ClientConfig {
  tlsIsOptional?: boolean;
}

/**
 * Nobody listens to a connection between the pool and TypeORM, and an unheard error ends the
 * process. The next statement on it reports the break.
 */
export class PooledClient extends pg.Client {
  constructor(config: Config = {}) {
    const connection = config.tlsIsOptional ? new OptionalTlsConnection(config) : undefined;
    super({ ...config, connection } as Config);
    this.on('error', () => undefined);
  }
}

export function clientConfig(address: string): Config {
  const url = new URL(address);
  const { mode, ca } = readTls(url, THIS_MACHINE.test(hostOf(url)) ? 'disable' : 'require');
  const tlsIsOptional = mode === 'require' && !url.searchParams.has('sslmode');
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
    tlsIsOptional,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
  };
}
