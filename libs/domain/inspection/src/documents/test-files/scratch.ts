import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { documentTypeOf } from '../document-type';
import { examine } from '../examine';
import type { Activity, Unpacking } from '../activity';
import { unpackDocument } from '../unpack-document';

/** Runs the functions that take paths on bytes, in a temporary folder. */
export class Scratch {
  private readonly folder = mkdtempSync(join(tmpdir(), 'mailroom-documents-'));
  private count = 0;

  newPath(): string {
    return join(this.folder, String(this.count++));
  }

  /** A string stands for one byte a character. */
  save(content: Buffer | string): string {
    const path = this.newPath();
    writeFileSync(path, content, 'latin1');
    return path;
  }

  typeOf(content: Buffer | string): Promise<string | undefined> {
    return documentTypeOf(this.save(content));
  }

  async examine(content: Buffer | string, type?: string): Promise<Activity> {
    return examine(this.save(content), type ?? (await this.typeOf(content)) ?? '');
  }

  async unpack(content: Buffer | string): Promise<{ outcome: Unpacking; parts: Buffer[] }> {
    const paths: string[] = [];
    const outcome = await unpackDocument(
      this.save(content),
      (await this.typeOf(content)) ?? '',
      () => {
        const path = this.newPath();
        paths.push(path);
        return path;
      },
    );
    return { outcome, parts: paths.map((path) => readFileSync(path)) };
  }

  remove(): void {
    rmSync(this.folder, { recursive: true });
  }
}
