import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

/** A pid alone is not safe to keep: the system gives it to another process later. */
export interface ProcessIdentity {
  pid: number;
  started: string;
}

/** Undefined if the process has ended, even if nothing has collected its exit status yet. */
export function identify(pid: number): ProcessIdentity | undefined {
  try {
    const { state, started } = process.platform === 'linux' ? askProc(pid) : askPs(pid);
    return /^[ZX]/.test(state) ? undefined : { pid, started };
  } catch {
    return undefined;
  }
}

export function isRunning({ pid, started }: ProcessIdentity): boolean {
  const present = identify(pid);
  return present !== undefined && present.started === started;
}

interface Status {
  state: string;
  started: string;
}

const START_TIME_FIELD = 19;

function askProc(pid: number): Status {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  // The program's name comes first, in parentheses, and may itself hold spaces and parentheses.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  // The start time counts from boot, so it means nothing without the boot's id.
  const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
  return { state: fields[0] ?? '', started: `${boot} ${fields[START_TIME_FIELD] ?? ''}` };
}

function askPs(pid: number): Status {
  const line = execFileSync('/bin/ps', ['-o', 'stat=', '-o', 'lstart=', '-p', String(pid)], {
    encoding: 'utf8',
    env: { LC_ALL: 'C', TZ: 'UTC' },
  });
  const [state = '', ...started] = line.trim().split(/\s+/);
  return { state, started: started.join(' ') };
}
