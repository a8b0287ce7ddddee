import { setMaxListeners } from 'node:events';
import { statSync } from 'node:fs';
import { ConfigurationError, pause, type Readiness } from '@mailroom/runtime';
import { PATIENCE_SETTING } from '../patience';
import { say } from '../terminal';
import type { App } from './app';

const POLL_MS = { ready: 3000, troubled: 500 };
const SILENT_POLLS = 20;

/** Says when an app is waiting for a dependency, and rejects if one is not ready for too long. */
export async function watchDependencies(
  apps: App[],
  limitMs: number,
  signal: AbortSignal,
): Promise<void> {
  // Each app's watch listens to it, which Node.js would take for a leak from the eleventh on.
  setMaxListeners(0, signal);
  await Promise.all(apps.map((app) => watch(app, limitMs, signal)));
}

async function watch(app: App, limitMs: number, signal: AbortSignal): Promise<void> {
  let troubledSince: number | undefined;
  let said: string | undefined;
  for (;;) {
    const logged = loggedBytes(app);
    const readiness = await app.readiness();
    if (signal.aborted) return;
    if (readiness?.status === 'ready') {
      if (said !== undefined) say(`${app.name} is ready again.`);
      troubledSince = undefined;
      said = undefined;
    } else {
      const trouble = describeTrouble(app, readiness);
      troubledSince ??= performance.now();
      if (performance.now() - troubledSince > limitMs) {
        throw new ConfigurationError(
          `Gave up after ${limitMs / 1000} s (${PATIENCE_SETTING}): ${trouble}`,
        );
      }
      // The supervisor has already spoken of an app that died.
      if (readiness?.waitingFor.length && trouble !== said) {
        say(trouble);
        said = trouble;
      }
    }
    if (readiness?.status === 'ready') await waitForNews(app, logged, signal);
    else await pause(POLL_MS.troubled, signal);
  }
}

/** An app logs each change of its health, so one that is silent is seldom woken to be asked. */
async function waitForNews(app: App, logged: number, signal: AbortSignal): Promise<void> {
  for (let polls = 0; polls < SILENT_POLLS; polls += 1) {
    await pause(POLL_MS.ready, signal);
    if (loggedBytes(app) !== logged) return;
  }
}

function loggedBytes({ logFile }: App): number {
  return statSync(logFile, { throwIfNoEntry: false })?.size ?? 0;
}

function describeTrouble(app: App, readiness: Readiness | undefined): string {
  if (!readiness?.waitingFor.length) return `${app.name} is not ready. See ${app.logFile}`;
  const advice = readiness.waitingFor.includes('scanner')
    ? 'No file gets a verdict until clamd answers at CLAMD_URL. '
    : '';
  return `${app.name} is waiting for the ${readiness.waitingFor.join(' and the ')}. ${advice}See ${app.logFile}`;
}
