import type { Settings } from '@mailroom/runtime';
import { createScanEngine, type EngineIdentity } from '@mailroom/scanning';
import { SILENT, needs, ok, type Check, type Examiner, type CheckResult } from './check';

const HOUR_MS = 60 * 60 * 1000;
/** ClamAV publishes every day. */
const WARN_HOURS = 48;
const FAIL_HOURS = 7 * 24;
const UPDATE = "Check that freshclam runs beside clamd, and can reach ClamAV's mirrors.";
const NO_ANTIVIRUS = new Map([
  ['builtin', 'The built-in engine clears only inert documents, and blocks all else.'],
  ['development', 'The development engine gives NO MALWARE PROTECTION.'],
]);

/** `settings` are scan-worker's, as far as they are known. */
export async function checkScanner(examiner: Examiner, settings: Settings): Promise<Check[]> {
  let engine: EngineIdentity | undefined;
  const scanner = await examiner.check('scanner', async (signal) => {
    if (!settings.names().some((name) => ['CLAMD_URL', 'SCAN_ENGINE'].includes(name))) {
      return needs("CLAMD_URL, set to the address of scan-worker's clamd");
    }
    const candidate = createScanEngine(settings, SILENT);
    await candidate.certify(signal);
    engine = await candidate.identify(signal);
    const detail = NO_ANTIVIRUS.get(engine.name);
    if (detail === undefined) return ok(`${engine.name} ${engine.version} stops every canary.`);
    return { status: 'warning', detail, remedy: 'Install ClamAV, or set CLAMD_URL.' };
  });
  return [scanner, { name: 'signatures', ...judgeSignatures(engine) }];
}

export function judgeSignatures(engine: EngineIdentity | undefined): CheckResult {
  if (engine === undefined || NO_ANTIVIRUS.has(engine.name)) return needs('ClamAV');
  if (engine.signaturesBuiltAt === undefined) {
    const detail = 'They have no date, so the official ones are not loaded.';
    return { status: 'warning', detail, remedy: UPDATE };
  }
  const hours = Math.floor(Math.max(0, Date.now() - engine.signaturesBuiltAt.getTime()) / HOUR_MS);
  const detail = `Version ${engine.signatureVersion ?? 'unknown'}, built ${hours} h ago.`;
  if (hours < WARN_HOURS) return ok(detail);
  return { status: hours < FAIL_HOURS ? 'warning' : 'failed', detail, remedy: UPDATE };
}
