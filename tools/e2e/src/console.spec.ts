import { describeInChromium } from '@mailroom/testing/browser';
import { ConsoleStack } from './console/console-stack';
import { testSignIn } from './console/sign-in';

// One file, so that every area shares one stack and one browser.
describeInChromium('the console', (openPage) => {
  const site = new ConsoleStack(openPage);

  describe('signing in', () => testSignIn(site));
});
