import { describeInChromium } from '@mailroom/testing/browser';
import { testAudit } from './console/audit';
import { ConsoleStack } from './console/console-stack';
import { testDeliveries } from './console/deliveries';
import { testDocument } from './console/document';
import { testDocuments } from './console/documents';
import { testOverview } from './console/overview';
import { testReader } from './console/reader';
import { testReports } from './console/reports';
import { testRules } from './console/rules';
import { testSelection } from './console/selection';
import { testSettings } from './console/settings';
import { testSignIn } from './console/sign-in';
import { testUploads } from './console/uploads';

// One file, so that every area shares one stack and one browser.
describeInChromium('the console', testConsole, 'chromium-headless-shell');

function testConsole(openPage) {
  const site = new ConsoleStack(openPage);

  describe('signing in', () => {
    testSignIn(site);
  });
  describe('the list of documents', () => {
    testDocuments(site);
    testSelection(site);
    testUploads(site);
  });
  describe("a document's page", () => {
    testDocument(site);
    testReader(site);
  });
  describe('rules', () => {
    testRules(site);
  });
  describe('deliveries', () => {
    testDeliveries(site);
  });
  describe('settings', () => {
    testSettings(site);
  });
  describe('the audit trail', () => {
    testAudit(site);
  });
  describe('reports', () => {
    testReports(site);
  });
  // Last, because it stops the scanner.
  describe('the overview', () => {
    testOverview(site);
  });
}
