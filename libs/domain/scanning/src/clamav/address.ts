import { ConfigurationError, type Settings } from '@mailroom/runtime';

export type ClamdAddress = { host: string; port: number } | { path: string };

export function readClamdAddress(settings: Settings): ClamdAddress {
  const address = parse(settings.secret('CLAMD_URL'));
  if (address !== undefined) return address;
  // The value is a secret, so the message does not repeat it.
  throw new ConfigurationError('CLAMD_URL must be tcp://host:port or unix:///path.');
}

function parse(text: string): ClamdAddress | undefined {
  const path = /^unix:\/\/(\/.+)$/.exec(text)?.[1];
  if (path !== undefined) return { path };

  const match = /^tcp:\/\/(?:\[([\da-f:.]+)\]|([\w.-]+)):(\d+)\/?$/i.exec(text);
  const host = match?.[1] ?? match?.[2];
  const port = Number(match?.[3]);
  return host !== undefined && port >= 1 && port <= 65535 ? { host, port } : undefined;
}
