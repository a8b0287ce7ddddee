// What the kernel has counted for a process. It needs Linux.
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';

const TICK_MS = 10;

/** Since it started, with its children's, whether they still run or have ended. */
export function processorMs(pid: number): number {
  const [, fields = ''] = read(pid, 'stat').split(') ');
  const ticks = fields.split(' ').slice(11, 15).map(Number);
  const children = read(pid, `task/${pid}/children`).split(' ').filter(Boolean).map(Number);
  return sum(ticks) * TICK_MS + sum(children.map(processorMs));
}

/** Its own alone, and to the nanosecond: an idle process seldom runs for a whole tick. */
export function ownProcessorMs(pid: number): number {
  const threads = readdirSync(`/proc/${pid}/task`);
  return sum(threads.map((id) => parseInt(read(pid, `task/${id}/schedstat`)) || 0)) / 1e6;
}

/** The kernel's own high-water mark misses no spike, as sampling would. */
export function peakMb(pid: number): number {
  return (Number(/^VmHWM:\s*(\d+)/m.exec(read(pid, 'status'))?.[1]) * 1024) / 1e6;
}

/** Lowers the mark to the present size, so that an earlier spike is not counted. */
export function resetPeakMb(pid: number): number {
  writeFileSync(`/proc/${pid}/clear_refs`, '5');
  return peakMb(pid);
}

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    // It has just ended.
    return '';
  }
}
