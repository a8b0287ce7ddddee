import type { VersionDetails } from './rows';

interface VersionJson extends Omit<
  VersionDetails,
  'engineName' | 'engineVersion' | 'signatureVersion'
> {
  id: string;
  engine: { name: string; version: string | null; signatureVersion: string | null } | null;
}

/** A version as both the API and deliveries show it. */
export function versionJson(version: VersionDetails & { id: string }): VersionJson {
  const { id, number, origin, size, sha256, contentType, jobId } = version;
  const { securityStatus, reason, signature, scannedAt, engineName, signatureVersion } = version;
  return {
    id,
    number,
    origin,
    size,
    sha256,
    contentType,
    jobId,
    securityStatus,
    reason,
    signature,
    scannedAt,
    engine:
      engineName === null
        ? null
        : { name: engineName, version: version.engineVersion, signatureVersion },
  };
}
