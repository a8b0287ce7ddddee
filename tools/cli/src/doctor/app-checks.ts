import { certifyDatabase, certifyStorage } from '@mailroom/capability';
import {
  grantedCapabilities,
  storageScopesOf,
  withCapabilities,
  type Manifest,
} from '@mailroom/manifest';
import type { Credentials } from '@mailroom/provisioning';
import { ConfigurationError, Settings } from '@mailroom/runtime';
import { identityKind, sasExpiry, settingName } from '@mailroom/storage';
import type { CredentialStore } from '../operator/credential-store';
import { withDatabase } from '../operator/owner';
import { SILENT, needs, ok, type Check, type Examiner, type CheckResult } from './check';

const DAY_MS = 24 * 60 * 60 * 1000;
/** Inside the 60 days in which `provision` renews a URL, so that the remedy works. */
const WARN_DAYS = 30;
const RENEW = 'Run `mailroom provision`, and give the app its new settings.';

/** The checks that the app makes of itself at startup, under its own credentials. */
export async function checkApp(
  examiner: Examiner,
  declared: Manifest,
  store: CredentialStore,
  kinds: Promise<string[] | undefined>,
): Promise<Check[]> {
  const { app } = declared;
  const credentials = store.read(app);
  if (credentials.DATABASE_URL === undefined) {
    const detail = `${store.path(app)} holds no credentials.`;
    const remedy = 'Run `mailroom provision`, or give the folder that it wrote.';
    return [{ name: `${app} credentials`, status: 'failed', detail, remedy }];
  }
  const settings = new Settings(credentials);
  const manifest = withCapabilities(declared, grantedCapabilities(settings));
  const allKinds = manifest.everyQueue.length > 0 ? await kinds : [];

  return Promise.all([
    examiner.check(`${app} database`, async () => {
      await withDatabase(settings.secret('DATABASE_URL'), (database) =>
        certifyDatabase(database, manifest),
      );
      return ok('Exactly the rights of its manifest.');
    }),
    examiner.check(`${app} storage`, () => checkStorage(manifest, settings, allKinds)),
    examiner.check(`${app} SAS expiry`, () => Promise.resolve(checkExpiry(credentials))),
  ]);
}

async function checkStorage(
  manifest: Manifest,
  settings: Settings,
  kinds: string[] | undefined,
): Promise<CheckResult> {
  if ((identityKind(settings) ?? 'none') !== 'none') {
    return needs("the app's own identity. The app makes this check when it starts");
  }
  if (kinds === undefined) return needs('the job kinds, from the database');

  const { urls } = await certifyStorage(manifest, kinds, settings, SILENT);
  // An app starts without a new kind's queue, and that kind's work then waits.
  const lacking = storageScopesOf(manifest, kinds).find((scope) => !urls.has(settingName(scope)));
  if (lacking) throw new ConfigurationError(`It has no ${settingName(lacking)}. ${RENEW}`);
  return ok('Exactly the rights of its manifest.');
}

function checkExpiry(credentials: Credentials): CheckResult {
  const first = Math.min(
    ...Object.values(credentials).map((url) => sasExpiry(url)?.getTime() ?? Infinity),
  );
  if (first === Infinity) return ok('It holds no URL that expires.');

  const [day, days] = [new Date(first).toISOString().slice(0, 10), (first - Date.now()) / DAY_MS];
  if (days < 0) return { status: 'failed', detail: `A URL expired on ${day}.`, remedy: RENEW };
  const detail = `The first URL expires on ${day}.`;
  return days < WARN_DAYS ? { status: 'warning', detail, remedy: RENEW } : ok(detail);
}
