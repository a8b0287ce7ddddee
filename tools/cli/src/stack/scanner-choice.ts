import { findClamd, findSignatures } from '@mailroom/local-services';
import { ConfigurationError, type Settings } from '@mailroom/runtime';

export interface ScannerChoice {
  /** Set if the stack should start a clamd of its own, with these signatures. */
  signatures?: string;
  /** What to add to the apps' settings. */
  settings: Record<string, string>;
  isDevelopment: boolean;
}

const OPT_IN = {
  SCAN_ENGINE: 'development',
  ALLOW_UNSAFE_DEVELOPMENT_SCAN_ENGINE: 'true',
  DEPLOYMENT_ENVIRONMENT: 'local',
};

export const DEVELOPMENT_WARNING = `
NO MALWARE PROTECTION. The development scan engine knows only test files, and calls real malware clean.
For real scanning, install ClamAV and its signatures, then start again:
  Debian, Ubuntu: sudo apt-get install clamav-daemon clamav-freshclam
  macOS:          brew install clamav, then set up and run freshclam
Or set CLAMD_URL to a clamd that is already running. Either way, leave SCAN_ENGINE unset.
`;

/** The development engine is the last resort, and never stands in for a scanner that was asked for. */
export function chooseScanner(settings: Settings, installed = installedClamav): ScannerChoice {
  const engine = settings.text('SCAN_ENGINE');
  if (settings.names().includes('CLAMD_URL') || (engine !== undefined && engine !== 'clamav')) {
    return { settings: {}, isDevelopment: engine === 'development' };
  }
  const signatures = installed(settings);
  if (signatures !== undefined || engine === 'clamav') {
    return { signatures, settings: {}, isDevelopment: false };
  }
  const unset = Object.entries(OPT_IN).filter(([name]) => settings.text(name) === undefined);
  return { settings: Object.fromEntries(unset), isDevelopment: true };
}

/** The folder of signatures, if both they and clamd are installed. */
function installedClamav(settings: Settings): string | undefined {
  const folder = settings.text('CLAMAV_DATABASE_DIR');
  if (folder === undefined) return findClamd() && findSignatures();
  if (findSignatures([folder])) return folder;
  throw new ConfigurationError(
    `CLAMAV_DATABASE_DIR is ${folder}, which holds no ClamAV signatures.`,
  );
}
