import { ConfigurationError, unlessAborted, type Log, type Settings } from '@mailroom/runtime';
import { eicar } from './test-files/eicar';
import { ScanEngine, type EngineIdentity, type ScanResult } from './scan-engine';

const OPT_IN = 'ALLOW_UNSAFE_DEVELOPMENT_SCAN_ENGINE';
const PRIVATE_ENVIRONMENTS = ['local', 'test', 'isolated'];
const EICAR = eicar();

/** Knows the EICAR test file and nothing else. It proves the pipeline, and protects nobody. */
export class DevelopmentEngine extends ScanEngine {
  /** The rule is enforced here, so that no way of wiring the engine up can skip it. */
  constructor(settings: Settings, log: Log) {
    super();
    const objection = objectionTo(settings);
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
    return unlessAborted(search(content, signal), signal);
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

/** Whether the environment would let the engine run, given the opt-in. */
export function environmentAllowsDevelopmentEngine(settings: Settings): boolean {
  return objectionTo(settings, true) === undefined;
}

function objectionTo(settings: Settings, optedIn = settings.flag(OPT_IN)): string | undefined {
  if (settings.text('NODE_ENV')?.toLowerCase() === 'production') {
    return 'it never runs with NODE_ENV=production';
  }
  if (!optedIn) return `it needs ${OPT_IN}=true`;
  if (!PRIVATE_ENVIRONMENTS.includes(settings.text('DEPLOYMENT_ENVIRONMENT') ?? '')) {
    return `DEPLOYMENT_ENVIRONMENT must be one of ${PRIVATE_ENVIRONMENTS.join(', ')}`;
  }
  return undefined;
}

// It reads on after a match, as clamd does, so that an error at the content's end still surfaces.
async function search(content: AsyncIterable<Buffer>, signal: AbortSignal): Promise<ScanResult> {
  let tail = Buffer.alloc(0);
  let found = false;
  for await (const chunk of content) {
    signal.throwIfAborted();
    const window = Buffer.concat([tail, chunk]);
    found ||= window.includes(EICAR);
    tail = window.subarray(-EICAR.length);
  }
  if (found) return { status: 'malicious', signature: 'Eicar-Test-Signature' };
  return tail.length > 0 ? { status: 'clean' } : { status: 'unscannable', reason: 'empty' };
}
