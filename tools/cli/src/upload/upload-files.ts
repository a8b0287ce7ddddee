import { basename } from 'node:path';
import { MailroomError, type Mailroom } from '@mailroom/client';
import { adviceOnBlocked } from '@mailroom/job-truth';
import { EXIT_BLOCKED, EXIT_ERROR, EXIT_OK } from '../exit-codes';
import { say } from '../terminal';
import { documentName } from './document-name';
import type { FoundFile } from './find-files';
import { showOutcome, type Outcome } from './outcome';
import { Progress } from './progress';
import { scan } from './scan';

const AT_ONCE = 8;

/** Uploads the files, prints their verdicts in the files' order, and returns the exit code. */
export async function uploadFiles(
  api: Mailroom,
  files: FoundFile[],
  options: { json?: boolean },
): Promise<number> {
  const progress = new Progress(files);
  const waiting = files.entries();
  const finished = new Map<number, Outcome>();
  const codes: number[] = [];
  const reasons = new Set<string | null>();
  const failing = new AbortController();

  function showThoseInTurn(): void {
    for (let next = finished.get(codes.length); next; next = finished.get(codes.length)) {
      finished.delete(codes.length);
      if (next.kind === 'verdict') reasons.add(next.document.currentVersion.reason);
      codes.push(showOutcome(next, api, options.json));
    }
  }
  const lane = async (): Promise<void> => {
    for (const [index, file] of waiting) {
      finished.set(index, await outcomeOf(api, file, progress, failing.signal));
      progress.fileDone();
      showThoseInTurn();
    }
  };
  try {
    await Promise.all(Array.from({ length: AT_ONCE }, lane));
  } catch (error) {
    failing.abort(error);
    // These documents exist, even though a file before them got no verdict.
    for (const outcome of finished.values()) showOutcome(outcome, api, options.json);
    throw error;
  } finally {
    progress.end();
  }

  for (const reason of reasons) {
    const advice = adviceOnBlocked(reason);
    if (advice !== undefined) say(`${reason ?? ''}: ${advice}`);
  }
  const count = (code: number): number => codes.filter((other) => other === code).length;
  const failed = count(EXIT_ERROR) > 0 ? `, ${count(EXIT_ERROR)} not uploaded` : '';
  say(`${count(EXIT_OK)} clean, ${count(EXIT_BLOCKED)} blocked${failed}.`);
  return codes.reduce((worst, code) => Math.max(worst, code), EXIT_OK);
}

async function outcomeOf(
  api: Mailroom,
  { path }: FoundFile,
  progress: Progress,
  signal: AbortSignal,
): Promise<Outcome> {
  const file = path.toString();
  const options = { name: documentName(basename(file)), onProgress: progress.trackFile(), signal };
  try {
    return { kind: 'verdict', file, document: await scan(api, { path }, options) };
  } catch (error) {
    if (error instanceof MailroomError) return { kind: 'failure', file, failure: error };
    throw error;
  }
}
