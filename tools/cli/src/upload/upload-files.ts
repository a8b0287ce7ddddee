import { EXIT_BLOCKED, EXIT_ERROR, EXIT_OK } from '../exit-codes';
import { say } from '../terminal';
import { FileFailure, type ApiClient } from './api-client';
import type { FoundFile } from './find-files';
import { showOutcome, type Outcome } from './outcome';
import { Progress } from './progress';
import { scanFile } from './scan-file';

const AT_ONCE = 8;

/** Uploads the files, prints their verdicts in the files' order, and returns the exit code. */
export async function uploadFiles(
  api: ApiClient,
  files: FoundFile[],
  options: { json?: boolean },
): Promise<number> {
  const progress = new Progress(files);
  const waiting = files.entries();
  const finished = new Map<number, Outcome>();
  const codes: number[] = [];

  const lane = async (): Promise<void> => {
    for (const [index, file] of waiting) {
      finished.set(index, await outcomeOf(api, file, progress));
      progress.fileDone();
      for (let next; (next = finished.get(codes.length));) {
        finished.delete(codes.length);
        codes.push(showOutcome(next, api, options.json));
      }
    }
  };
  try {
    await Promise.all(Array.from({ length: AT_ONCE }, lane));
  } catch (error) {
    api.abort(error);
    // These documents exist, even though a file before them got no verdict.
    for (const outcome of finished.values()) showOutcome(outcome, api, options.json);
    throw error;
  } finally {
    progress.end();
  }

  const count = (code: number): number => codes.filter((other) => other === code).length;
  const failed = count(EXIT_ERROR) > 0 ? `, ${count(EXIT_ERROR)} not uploaded` : '';
  say(`${count(EXIT_OK)} clean, ${count(EXIT_BLOCKED)} blocked${failed}.`);
  return codes.reduce((worst, code) => Math.max(worst, code), EXIT_OK);
}

async function outcomeOf(
  api: ApiClient,
  { path }: FoundFile,
  progress: Progress,
): Promise<Outcome> {
  const file = path.toString();
  try {
    return { kind: 'verdict', file, document: await scanFile(api, path, progress.trackFile()) };
  } catch (error) {
    if (error instanceof FileFailure) return { kind: 'failure', file, failure: error };
    throw error;
  }
}
