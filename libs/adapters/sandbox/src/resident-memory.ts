import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';

/** A process's resident bytes, or 0 once it is gone. Linux gives the peak, so no spike is missed. */
export async function residentBytes(pid: number): Promise<number> {
  const kibibytes = await readKibibytes(pid).catch(() => undefined);
  return Number(kibibytes ?? 0) * 1024;
}

async function readKibibytes(pid: number): Promise<string | undefined> {
  if (process.platform === 'linux') {
    return /^VmHWM:\s*(\d+)/m.exec(await readFile(`/proc/${pid}/status`, 'utf8'))?.[1];
  }
  return (await promisify(execFile)('/bin/ps', ['-o', 'rss=', '-p', String(pid)])).stdout;
}
