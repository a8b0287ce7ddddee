import { storageScopesOf, type Manifest } from '@mailroom/manifest';
import { ConfigurationError, pause, untilTick, type Settings } from '@mailroom/runtime';
import { resourceOfSetting, sasPeriod, settingName, type StorageScope } from '@mailroom/storage';
import { certifyUrl, type CertifiedStorage } from './certify-storage';
import type { RotationReport } from './rotation-report';

const REFRESH_MS = 5000;
const EXPIRY_REPORT_MS = 60_000;

/** The storage URLs in use. One that changes or appears later must pass what the first ones did. */
export class StorageUrls {
  private readonly lastRefused = new Map<string, string>();
  private expiriesReportedAt = -Infinity;

  constructor(
    private readonly manifest: Manifest,
    private readonly certified: CertifiedStorage,
    private readonly settings: Settings,
    private readonly report: RotationReport,
  ) {}

  secret(setting: string): string {
    const url = this.certified.urls.get(setting);
    if (url === undefined) throw new ConfigurationError(`Set ${setting} or ${setting}_FILE.`);
    return url;
  }

  async keepFresh(stopping: AbortSignal): Promise<void> {
    while (!stopping.aborted) {
      await this.refresh();
      await pause(untilTick(REFRESH_MS), stopping);
    }
  }

  async refresh(): Promise<void> {
    const changes = this.changes();
    await Promise.all(changes.map(([setting, url]) => this.consider(setting, url)));
    if (changes.length === 0 && Date.now() - this.expiriesReportedAt < EXPIRY_REPORT_MS) return;
    this.expiriesReportedAt = Date.now();
    for (const [setting, url] of this.certified.urls) this.report.expiry(setting, sasPeriod(url));
  }

  private changes(): [setting: string, url: string][] {
    const names = orNothing(() => this.settings.names()) ?? [];
    return names.filter(resourceOfSetting).flatMap((setting) => {
      const url = orNothing(() => this.settings.optionalSecret(setting));
      return url === undefined || url === this.certified.urls.get(setting) ? [] : [[setting, url]];
    });
  }

  private async consider(setting: string, url: string): Promise<void> {
    try {
      await certifyUrl(url, this.scopeOf(setting), this.certified.identity);
      this.certified.urls.set(setting, url);
      this.lastRefused.delete(setting);
      this.report.rotation(setting);
    } catch (error) {
      // It is tried again, since a new key or role takes a while to hold. It is reported once.
      if (this.lastRefused.get(setting) !== url) this.report.rotation(setting, error);
      this.lastRefused.set(setting, url);
    }
  }

  private scopeOf(setting: string): StorageScope {
    const { app, everyQueue } = this.manifest;
    const resource = resourceOfSetting(setting);
    const containers = resource?.type === 'container' ? [resource.name] : [];
    const scopes = storageScopesOf(this.manifest, [], containers);
    const own = scopes.find((scope) => settingName(scope) === setting);
    if (own) return own;
    if (resource?.type === 'queue' && everyQueue.length > 0) {
      return { type: 'queue', name: resource.name, rights: everyQueue };
    }
    throw new ConfigurationError(`${app} was given ${setting}, which it must not hold.`);
  }
}

/** A file or folder cannot be read while it is being replaced. What is in use stands meanwhile. */
function orNothing<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof ConfigurationError) return undefined;
    throw error;
  }
}
