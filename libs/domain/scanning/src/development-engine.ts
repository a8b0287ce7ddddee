import { ConfigurationError, type Log, type Settings } from '@mailroom/runtime';
import { searchForEicar } from './eicar-search';
import { PRIVATE_ENVIRONMENTS, objectionToEnvironment } from './private-environment';
import { ScanEngine, type EngineIdentity, type ScanResult } from './scan-engine';

const OPT_IN = 'ALLOW_UNSAFE_DEVELOPMENT_SCAN_ENGINE';

/** Knows the EICAR test file and nothing else. It proves the pipeline, and protects nobody. */
export class DevelopmentEngine extends ScanEngine {
  readonly reliesOn = 'nothing';

  /** The rule is enforced here, so that no way of wiring the engine up can skip it. */
  constructor(settings: Settings, log: Log) {
    super();
    const objection = objectionToSettings(settings);
    if (objection !== undefined) {
      throw new ConfigurationError(
        `The development scan engine finds no real malware, so ${objection}. For real scanning, set SCAN_ENGINE=clamav and CLAMD_URL.`,
      );
    }
    log.warn(
      { engine: 'development' },
      'NO MALWARE PROTECTION: the development scan engine recognizes only the EICAR test file',
    );
  }

  certify(): Promise<void> {
    return Promise.resolve();
  }

  identify(): Promise<EngineIdentity> {
    return Promise.resolve({ name: 'development', version: '1', signatureVersion: null });
  }

  scan(content: AsyncIterable<Buffer>, signal: AbortSignal): Promise<ScanResult> {
    return searchForEicar(content, signal);
  }

  objectionTo(): undefined {
    return undefined;
  }
}

/** A shared deployment may not even carry the opt-in: it would be one setting from no scanning. */
export function refuseOptInWhenShared(settings: Settings): void {
  const environment = settings.text('DEPLOYMENT_ENVIRONMENT');
  if (environment === undefined || PRIVATE_ENVIRONMENTS.includes(environment)) return;
  if (!settings.flag(OPT_IN)) return;
  throw new ConfigurationError(
    `${OPT_IN} is forbidden when DEPLOYMENT_ENVIRONMENT is ${JSON.stringify(environment)}. Unset it.`,
  );
}

function objectionToSettings(settings: Settings): string | undefined {
  const withoutOptIn = settings.flag(OPT_IN) ? undefined : `it needs ${OPT_IN}=true`;
  return (
    [withoutOptIn, objectionToEnvironment(settings)].filter(Boolean).join(', and ') || undefined
  );
}
