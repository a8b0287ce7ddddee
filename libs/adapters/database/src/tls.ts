import { readFileSync } from 'node:fs';
import { ConfigurationError, describeError } from '@mailroom/runtime';

const MODES = ['verify-full', 'require', 'disable'] as const;

export const TLS_PARAMETERS = ['sslmode', 'sslrootcert'];

export interface Tls {
  /** `require` encrypts, but believes any certificate. */
  mode: (typeof MODES)[number];
  /** Trusted in place of the system's authorities. */
  ca: string | undefined;
}

/** Reads libpq's two parameters, so that they mean the same in every dialect. */
export function readTls(url: URL, fallback: Tls['mode']): Tls {
  const parameters = url.searchParams;
  const other = [...parameters.keys()].find(
    (name) => name.startsWith('ssl') && !TLS_PARAMETERS.includes(name),
  );
  if (other) throw refusal(`has ${other}. TLS is set by sslmode and sslrootcert alone.`);

  const path = parameters.get('sslrootcert');
  const wanted = parameters.get('sslmode') ?? (path === null ? fallback : 'verify-full');
  const mode = MODES.find((candidate) => candidate === wanted);
  if (mode === undefined) throw refusal(`must have an sslmode of ${MODES.join(', ')}, or none.`);
  if (path === null) return { mode, ca: undefined };

  if (mode !== 'verify-full') throw refusal('has an sslrootcert, which needs sslmode=verify-full.');
  try {
    return { mode, ca: readFileSync(path, 'utf8') };
  } catch (error) {
    throw refusal(`has an sslrootcert that cannot be read: ${describeError(error)}`);
  }
}

export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');

const refusal = (flaw: string): Error => new ConfigurationError(`DATABASE_URL ${flaw}`);
