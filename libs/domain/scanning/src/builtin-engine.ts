import type { Inspection } from '@mailroom/inspection';
import { ConfigurationError, type Log, type Settings } from '@mailroom/runtime';
import { searchForEicar } from './eicar-search';
import { objectionToEnvironment } from './private-environment';
import { ScanEngine, type EngineIdentity, type ScanResult, type Unscannable } from './scan-engine';

const CLEARABLE_TYPE =
  /^(text\/(?!html$)|image\/(?!svg)|application\/(pdf$|msword$|vnd\.(ms-(excel|powerpoint)$|openxmlformats-officedocument\.|oasis\.opendocument\.)))/;

/** Has no signatures, so it fails closed: it clears only what was parsed whole and found inert. */
export class BuiltinEngine extends ScanEngine {
  readonly reliesOn = 'examination';

  /** The rule is enforced here, so that no way of wiring the engine up can skip it. */
  constructor(settings: Settings, log: Log) {
    super();
    const objection = objectionToEnvironment(settings);
    if (objection !== undefined) {
      throw new ConfigurationError(
        `The builtin scan engine is no antivirus, so ${objection}. For real scanning, set SCAN_ENGINE=clamav and CLAMD_URL.`,
      );
    }
    log.warn(
      { engine: 'builtin' },
      'no antivirus: the builtin engine clears only text, pictures and documents with nothing active',
    );
  }

  certify(): Promise<void> {
    return Promise.resolve();
  }

  identify(): Promise<EngineIdentity> {
    return Promise.resolve({ name: 'builtin', version: '1', signatureVersion: null });
  }

  scan(content: AsyncIterable<Buffer>, signal: AbortSignal): Promise<ScanResult> {
    return searchForEicar(content, signal);
  }

  objectionTo({ contentType, nature, obstacle }: Inspection): Unscannable | undefined {
    const isCleared = obstacle === null && nature === 'inert' && CLEARABLE_TYPE.test(contentType);
    return isCleared ? undefined : 'needs_antivirus';
  }
}
