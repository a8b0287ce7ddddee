import { findClamd, findSignatures } from '@mailroom/local-services';
import { ConfigurationError, type Settings } from '@mailroom/runtime';

interface ScannerChoice {
  /** Set if the stack should start a clamd of its own, with these signatures. */
  signatures?: string;
  /** What to add to the apps' settings. */
  settings: Record<string, string>;
  /** What the user must know of an engine that is no antivirus. */
  warning?: string;
}

const ADD_CLAMAV = `For real scanning, install ClamAV and its signatures, then start again:
  Debian, Ubuntu: sudo apt-get install clamav-daemon clamav-freshclam
  macOS:          brew install clamav, then set up and run freshclam
Or set CLAMD_URL to a clamd that is already running. Either way, leave SCAN_ENGINE unset.`;

const BUILTIN_WARNING = `
No antivirus is in use. The built-in engine clears only text, images, and PDF and Office files with
nothing active in them. It blocks every other file as needs_antivirus.
${ADD_CLAMAV}
`;

const LOCAL = 'local';

const DEVELOPMENT_WARNING = `
NO MALWARE PROTECTION. The development scan engine knows only test files, and calls real malware clean.
${ADD_CLAMAV}
`;

/** The built-in engine is the last resort, and never stands in for a scanner that was asked for. */
export function chooseScanner(settings: Settings, installed = installedClamav): ScannerChoice {
  const engine = settings.text('SCAN_ENGINE');
  if (engine === 'development') return { settings: {}, warning: DEVELOPMENT_WARNING };
  if (engine === 'builtin') return builtin(settings);
  if (settings.names().includes('CLAMD_URL') || (engine !== undefined && engine !== 'clamav')) {
    return { settings: {} };
  }
  const signatures = installed(settings);
  if (signatures !== undefined || engine === 'clamav') return { signatures, settings: {} };
  return builtin(settings);
}

function builtin(settings: Settings): ScannerChoice {
  const environment = settings.text('DEPLOYMENT_ENVIRONMENT') ?? LOCAL;
  return {
    settings: { SCAN_ENGINE: 'builtin', DEPLOYMENT_ENVIRONMENT: environment },
    warning: BUILTIN_WARNING,
  };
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
