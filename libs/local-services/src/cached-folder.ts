import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { installationRoot } from './installation-root';

/** A folder that is slow to fill, and is kept for the next to need it. It appears only once it is whole. */
export class CachedFolder {
  readonly path: string;

  constructor(name: string, parent = join(installationRoot(), 'node_modules/.cache/mailroom')) {
    this.path = join(parent, name);
  }

  /** An empty folder to fill, or nothing if the work has been done. */
  draft(): string | undefined {
    if (fs.existsSync(this.path)) return undefined;
    fs.mkdirSync(dirname(this.path), { recursive: true });
    return fs.mkdtempSync(`${this.path}-`);
  }

  keep(draft: string): void {
    try {
      fs.renameSync(draft, this.path);
    } catch (error) {
      // Another process may have made it meanwhile.
      if (!fs.existsSync(this.path)) throw error;
      fs.rmSync(draft, { recursive: true });
    }
  }
}
