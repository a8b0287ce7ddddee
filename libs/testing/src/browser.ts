import { afterAll, afterEach, describe } from '@jest/globals';
import { checkProgram } from '@mailroom/local-services';
import { chromium, type Browser, type BrowserContextOptions, type Page } from 'playwright-core';

export type { Page };

/** A page with cookies and storage of its own, closed after the test. */
export type OpenPage = (options?: BrowserContextOptions) => Promise<Page>;

// It only ends a hang, and comes before Jest's limit so that the error names what was awaited.
const WAIT_MS = 90_000;

const STAY_ON_LOOPBACK = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-domain-reliability',
  '--disable-sync',
  '--no-pings',
  '--no-proxy-server',
  // Some services ignore the switches above. With this they find no address to call.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
];

/**
 * Tests that share one headless Chromium. Without it they are skipped, and one line says so. The
 * headless shell costs less, but has no PDF viewer.
 */
export function describeInChromium(
  subject: string,
  tests: (openPage: OpenPage) => void,
  program: 'chromium' | 'chromium-headless-shell' = 'chromium',
): void {
  const executablePath = checkProgram(program);
  if (executablePath === undefined) {
    process.stderr.write(`Not checked, for want of chromium: ${subject}.\n`);
  }

  (executablePath === undefined ? describe.skip : describe)(subject, () => {
    let browser: Promise<Browser> | undefined;
    afterEach(async () => {
      for (const context of (await browser)?.contexts() ?? []) await context.close();
    });
    afterAll(async () => (await browser)?.close());

    tests(async (options) => {
      browser ??= chromium.launch({ executablePath, args: STAY_ON_LOOPBACK });
      const context = await (await browser).newContext(options);
      context.setDefaultTimeout(WAIT_MS);
      return context.newPage();
    });
  });
}
