import type { Health, Log, Settings } from '@mailroom/runtime';
import { BuiltinEngine } from './builtin-engine';
import { ClamAvEngine } from './clamav/clamav-engine';
import { DevelopmentEngine, refuseOptInWhenShared } from './development-engine';
import type { ScanEngine } from './scan-engine';

/** The engine that SCAN_ENGINE names. Call its `certify` before trusting it with a file. */
export function createScanEngine(settings: Settings, log: Log, health?: Health): ScanEngine {
  const name = settings.choice('SCAN_ENGINE', ['clamav', 'builtin', 'development'], 'clamav');
  if (health) health.engine = name;
  switch (name) {
    case 'clamav':
      refuseOptInWhenShared(settings);
      return new ClamAvEngine(settings);
    case 'builtin':
      return new BuiltinEngine(settings, log);
    case 'development':
      return new DevelopmentEngine(settings, log);
  }
}
