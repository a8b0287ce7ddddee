import { statSync, writeFileSync } from 'node:fs';
import { MAX_PARTS, MAX_UNPACKED_BYTES, partPath, type Obstacle } from '../inspection';
import type { Sink } from './seven-zip';

/** Ends the unpacking: the file holds something that cannot be read. */
export class Obstructed extends Error {
  override readonly name = 'Obstructed';

  constructor(readonly obstacle: Obstacle) {
    super(obstacle);
  }
}

/** The file under inspection, or one that was unpacked from it. */
export interface Part {
  number: number;
  path: string;
  /** Empty where its container gives none. */
  name: string;
  depth: number;
  parent: Part | undefined;
}

/** The files in the scratch folder, in the order in which they were unpacked, within the limits. */
export class Parts {
  readonly file: Part;
  readonly all: Part[];
  private bytes = 0;

  constructor(
    private readonly folder: string,
    name: string,
  ) {
    this.file = { number: 0, path: partPath(folder, 0), name, depth: 0, parent: undefined };
    this.all = [this.file];
  }

  sinkFor(parent: Part): Sink {
    return {
      create: (name) => {
        const number = this.all.length;
        if (number > MAX_PARTS) throw new Obstructed('limits_exceeded');
        const path = partPath(this.folder, number);
        writeFileSync(path, '');
        this.all.push({ number, path, name, depth: parent.depth + 1, parent });
        return path;
      },
      count: (bytes) => this.count(bytes),
    };
  }

  /** For a reader that writes its files by itself, and so is counted afterwards. */
  async writtenBy<Result>(
    parent: Part,
    write: (newPath: () => string) => Promise<Result>,
  ): Promise<Result> {
    const first = this.all.length;
    const sink = this.sinkFor(parent);
    const result = await write(() => sink.create(''));
    for (const { path } of this.all.slice(first)) this.count(statSync(path).size);
    return result;
  }

  private count(bytes: number): void {
    this.bytes += bytes;
    if (this.bytes > MAX_UNPACKED_BYTES) throw new Obstructed('limits_exceeded');
  }
}
