import { readdirSync, statSync, type BigIntStats } from 'node:fs';
import { ConfigurationError, describeError, errorCode } from '@mailroom/runtime';
import { printable, say } from '../terminal';

export interface FoundFile {
  /** Bytes, because a name need not be valid UTF-8. */
  path: Buffer;
  size: number;
}

/**
 * The files that the paths name, with folders opened in name order. `dataDirectory` is left out,
 * since it holds keys. A path that was typed and is of no use stops everything before it begins.
 */
export function findFiles(paths: string[], dataDirectory: string): FoundFile[] {
  const data = tryStat(Buffer.from(dataDirectory));
  const visited = new Set(data instanceof Error ? [] : [identity(data)]);

  const files = paths.flatMap((typed) => {
    const path = Buffer.from(typed);
    const status = tryStat(path);
    if (status instanceof Error || !(status.isFile() || status.isDirectory())) {
      throw new ConfigurationError(`Cannot upload ${printable(typed)}: ${whyNot(status)}.`);
    }
    return walk(path, visited);
  });
  if (files.length === 0 && paths.length > 0) {
    throw new ConfigurationError(`There are no files in ${paths.map(printable).join(', ')}.`);
  }
  return files;
}

function walk(path: Buffer, visited: Set<string>): FoundFile[] {
  const status = tryStat(path);
  // What may well be a document is kept, so that failing to read it is reported as an error.
  if (errorCode(status) === 'EACCES') return [{ path, size: 0 }];
  if (status instanceof Error) return skip(path, whyNot(status));
  if (status.isFile()) return [{ path, size: Number(status.size) }];
  if (!status.isDirectory()) return skip(path, whyNot(status));
  if (visited.has(identity(status))) return skip(path, 'already included, or the data directory');
  visited.add(identity(status));

  let names: Buffer[];
  try {
    names = readdirSync(path, 'buffer').sort((left, right) => left.compare(right));
  } catch {
    return [{ path, size: 0 }];
  }
  const prefix = path.toString().endsWith('/') ? [path] : [path, Buffer.from('/')];
  return names.flatMap((name) => walk(Buffer.concat([...prefix, name]), visited));
}

function skip(path: Buffer, reason: string): [] {
  say(`Skipped ${printable(path.toString())}: ${reason}.`);
  return [];
}

function tryStat(path: Buffer): BigIntStats | Error {
  try {
    return statSync(path, { bigint: true });
  } catch (error) {
    return Object.assign(new Error(describeError(error)), { code: errorCode(error) });
  }
}

const identity = ({ dev, ino }: BigIntStats): string => `${dev}:${ino}`;

function whyNot(status: BigIntStats | Error): string {
  if (!(status instanceof Error)) return 'it is not a regular file or a folder';
  if (errorCode(status) === 'ENOENT') return 'no such file or folder';
  if (errorCode(status) === 'ELOOP') return 'its links form a loop';
  return printable(status.message);
}
