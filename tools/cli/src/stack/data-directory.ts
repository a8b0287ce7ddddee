import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ConfigurationError, describeError } from '@mailroom/runtime';

export const DEFAULT_DATA_DIRECTORY = '.mailroom';

/** Where a local stack keeps each thing. */
export class DataDirectory {
  readonly root: string;
  readonly stackFile: string;
  readonly keysFile: string;
  readonly memberKeyFile: string;
  /** Holds a link that signs in to the console as an admin. */
  readonly signInFile: string;
  readonly portsFile: string;
  /** One env file per app. */
  readonly credentials: string;
  readonly locks: string;
  readonly logs: string;
  /** One pid file per app. Each service keeps its own. */
  readonly pids: string;

  constructor(path: string) {
    if (path === '') throw new ConfigurationError('--data-dir is empty. Give a folder.');
    this.root = resolve(path);
    this.stackFile = join(this.root, 'stack.json');
    this.keysFile = join(this.root, 'keys.json');
    this.memberKeyFile = join(this.root, 'member.key');
    this.signInFile = join(this.root, 'console.url');
    this.portsFile = join(this.root, 'ports.json');
    this.credentials = join(this.root, 'credentials');
    this.locks = join(this.root, 'locks');
    this.logs = join(this.root, 'logs');
    this.pids = join(this.root, 'pids');
  }

  exists(): boolean {
    return existsSync(this.root);
  }

  create(): void {
    try {
      mkdirSync(this.root, { recursive: true, mode: 0o700 });
      // It will hold keys and documents, and is often inside someone's repository.
      if (readdirSync(this.root).length === 0) writeFileSync(join(this.root, '.gitignore'), '*\n');
      for (const folder of [this.locks, this.logs, this.pids]) {
        mkdirSync(folder, { recursive: true, mode: 0o700 });
      }
    } catch (error) {
      throw new ConfigurationError(
        `Cannot keep data in ${this.root} (${describeError(error)}). Choose another --data-dir.`,
      );
    }
  }

  logFile(name: string): string {
    return join(this.logs, `${name}.log`);
  }

  serviceFolder(name: string): string {
    return join(this.root, name);
  }
}
