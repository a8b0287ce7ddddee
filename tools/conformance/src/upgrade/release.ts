import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { migrate, type Applied } from '@mailroom/database';
import { MIGRATIONS, type TestSystem } from '@mailroom/testing';

/** Every version's name, oldest first. The dialects' trees mirror each other. */
export const VERSIONS = fs
  .readdirSync(join(MIGRATIONS, 'postgres', 'versions'))
  .map((file) => basename(file, '.sql'))
  .sort();

/** A copy of the migrations, which a test turns into an earlier, a later or a faulty release. */
export class Release {
  private readonly root = fs.mkdtempSync(join(tmpdir(), 'mailroom-release-'));
  private readonly folder: string;

  constructor(private readonly system: TestSystem) {
    const { name } = system.owner.dialect;
    this.folder = join(this.root, name);
    fs.cpSync(join(MIGRATIONS, name), this.folder, { recursive: true });
    system.onClose(() => fs.rmSync(this.root, { recursive: true }));
  }

  /** Routines are kept only in their newest form, so an earlier release has tables and no more. */
  endingAt(version: string): this {
    for (const later of VERSIONS.filter((name) => name > version)) {
      fs.rmSync(join(this.folder, 'versions', `${later}.sql`));
    }
    fs.rmSync(join(this.folder, 'routines'), { recursive: true });
    fs.mkdirSync(join(this.folder, 'routines'));
    return this;
  }

  /** `script` is a path with no extension, such as `versions/0001-roles`. */
  read(script: string): string {
    return fs.readFileSync(join(this.folder, `${script}.sql`), 'utf8');
  }

  write(script: string, sql: string): this {
    fs.mkdirSync(join(this.folder, dirname(script)), { recursive: true });
    fs.writeFileSync(join(this.folder, `${script}.sql`), sql);
    return this;
  }

  edit(script: string, change: (sql: string) => string): this {
    return this.write(script, change(this.read(script)));
  }

  migrate(): Promise<Applied> {
    return migrate(this.system.owner, this.root);
  }
}
