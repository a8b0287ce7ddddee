import { closeSync, constants, openSync, readFileSync, readSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import type { SevenZipModule, SevenZipModuleOptions } from '7z-wasm';

/** The part of a file that is taken for an archive. */
export interface Slice {
  path: string;
  start: number;
  length: number;
}

/** Where unpacked members go. */
export interface Sink {
  /** The path for the next member. Its name is a hint, and never part of a path. */
  create(name: string): string;
  /** Told before each write, so that it can throw. */
  count(bytes: number): void;
}

export interface Run {
  succeeded: boolean;
  output: string[];
}

// The parts of Emscripten's file system that are replaced here.
interface VirtualNode {
  usedBytes: number;
  node_ops: {
    mknod(parent: VirtualNode, name: string, mode: number, device: number): VirtualNode;
    setattr(): void;
  };
  stream_ops: {
    read?: Transfer;
    write?: Transfer;
    close?(): void;
  };
}
type Transfer = (
  stream: unknown,
  heap: Int8Array,
  at: number,
  length: number,
  position: number,
) => number;

declare const WebAssembly: {
  Module: new (bytes: Buffer) => object;
  Instance: new (module: object, imports: object) => object;
};

let compiled: object | undefined;

/**
 * Runs one command of 7-Zip's on `/archive`, unpacking into `/members`. Both are virtual, so no
 * name or link in an archive reaches the real file system, and neither is held in memory.
 */
export async function runSevenZip(command: string[], archive: Slice, sink: Sink): Promise<Run> {
  const output: string[] = [];
  const sevenZip = await instantiate((line) => output.push(line));
  const source = openSync(archive.path, 'r');
  try {
    showArchive(sevenZip, source, archive);
    divertMembers(sevenZip, sink);
    // Its declaration leaves out the exit status.
    const status = (sevenZip.callMain as (args: string[]) => unknown)([...command, '/archive']);
    return { succeeded: status === 0, output };
  } catch (error) {
    // This build cannot catch its own C++ exceptions, which arrive as addresses.
    if (typeof error === 'number' || (error as Error).name === 'RuntimeError') {
      return { succeeded: false, output };
    }
    throw error;
  } finally {
    closeSync(source);
  }
}

async function instantiate(print: (line: string) => void): Promise<SevenZipModule> {
  // It asks for these as it starts, by a call that the sandbox forbids.
  Object.assign(process, { binding: () => ({ fs: constants }) });
  const module = (compiled ??= new WebAssembly.Module(readFileSync(join(__dirname, '7zz.wasm'))));
  const { default: create } = await import('7z-wasm');
  return create({
    print,
    printErr: print,
    instantiateWasm: (imports: object, done: (instance: object) => void) =>
      done(new WebAssembly.Instance(module, imports)),
  } as Partial<SevenZipModuleOptions>);
}

function showArchive({ FS }: SevenZipModule, source: number, { start, length }: Slice): void {
  FS.writeFile('/archive', '');
  const file = FS.lookupPath('/archive').node as unknown as VirtualNode;
  file.usedBytes = length;
  file.stream_ops = {
    ...file.stream_ops,
    read(_stream, heap, at, wanted, position) {
      const count = Math.max(0, Math.min(wanted, length - position));
      // Past the end of the real file, a slice reads as zeros.
      heap.fill(0, at + readSync(source, heap, at, count, start + position), at + count);
      return count;
    },
  };
}

function divertMembers({ FS }: SevenZipModule, sink: Sink): void {
  const folder = FS.mkdir('/members') as unknown as VirtualNode;
  const inMemory = folder.node_ops;
  folder.node_ops = {
    ...inMemory,
    mknod(parent, name, mode, device) {
      const node = inMemory.mknod(parent, name, mode, device);
      if (!FS.isFile(mode)) return node;
      let target: number | undefined;
      // 7-Zip sets a member's length before it writes, which would allocate that much.
      node.node_ops = { ...node.node_ops, setattr: () => undefined };
      node.stream_ops = {
        ...node.stream_ops,
        write(_stream, heap, at, length) {
          sink.count(length);
          target ??= openSync(sink.create(name), 'w');
          return writeSync(target, heap, at, length);
        },
        close() {
          if (target !== undefined) closeSync(target);
          target = undefined;
        },
      };
      return node;
    },
  };
}
