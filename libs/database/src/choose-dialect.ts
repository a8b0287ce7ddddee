import { ConfigurationError } from '@mailroom/runtime';
import type { Dialect } from './dialect';
import { postgres } from './postgres/dialect';

const BY_SCHEME: Record<string, Dialect | undefined> = {
  'postgres:': postgres,
  'postgresql:': postgres,
};

export function chooseDialect(url: string): Dialect {
  const parsed = URL.parse(url);
  const dialect = parsed && parsed.pathname.length > 1 ? BY_SCHEME[parsed.protocol] : undefined;
  if (dialect) return dialect;
  throw new ConfigurationError(
    'DATABASE_URL must look like postgres://USER:PASSWORD@HOST:PORT/DATABASE, with any special ' +
      'character in the password percent-encoded.',
  );
}
