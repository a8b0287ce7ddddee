import { ConfigurationError } from '@mailroom/runtime';
import type { Dialect } from './dialect';

// Loaded on demand, so that a process pays for one driver only.
const postgres = async (): Promise<Dialect> => (await import('./postgres/dialect')).postgres;
const mssql = async (): Promise<Dialect> => (await import('./mssql/dialect')).mssql;

const BY_SCHEME: Record<string, (() => Promise<Dialect>) | undefined> = {
  'postgres:': postgres,
  'postgresql:': postgres,
  'mssql:': mssql,
};

export async function chooseDialect(url: string): Promise<Dialect> {
  const parsed = URL.parse(url);
  const load = parsed && parsed.pathname.length > 1 ? BY_SCHEME[parsed.protocol] : undefined;
  if (load) return load();
  throw new ConfigurationError(
    'DATABASE_URL must look like postgres://USER:PASSWORD@HOST:PORT/DATABASE, or the same with ' +
      'mssql://, and any special character in the password must be percent-encoded.',
  );
}
