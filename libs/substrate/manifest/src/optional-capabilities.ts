import { ConfigurationError, type Settings } from '@mailroom/runtime';
import type { Manifest } from './manifest';

/** What provisioning says that it granted. It gives no right: the app certifies itself against it. */
export function grantedCapabilities(settings: Settings): string[] {
  return settings.optionalSecret('CAPABILITIES')?.split(',') ?? [];
}

/** The manifest with these capabilities made part of it. Those of other apps are passed over. */
export function withCapabilities(manifest: Manifest, granted: string[]): Manifest {
  const optional = Object.entries(manifest.optional).filter(([name]) => granted.includes(name));
  const parts = [manifest, ...optional.map(([, capability]) => capability)];
  return {
    ...manifest,
    roles: parts.flatMap(({ roles }) => roles),
    everyContainer: parts.flatMap(({ everyContainer }) => everyContainer),
  };
}

export function checkCapabilityNames(manifests: Manifest[], names: string[]): void {
  const known = manifests.flatMap(({ optional }) => Object.keys(optional));
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new ConfigurationError(
    `No app has the capability ${JSON.stringify(unknown)}. The capabilities are: ${known.join(', ')}.`,
  );
}
