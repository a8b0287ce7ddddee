import { randomUUID } from 'node:crypto';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { ConfigurationError, describeError, errorCode } from '@mailroom/runtime';

/** Writes a file that only its owner can read. A reader sees the old content or the new, whole. */
export function writePrivateFile(path: string, content: string): void {
  const draft = `${path}.${randomUUID()}.draft`;
  writeFileSync(draft, content, { mode: 0o600, flag: 'wx', flush: true });
  renameSync(draft, path);
}

/** A JSON file's content, or undefined if there is no such file. */
export function readJsonFile(path: string): unknown {
  try {
    return JSON.parse(readFileSync(path, 'utf8'));
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    // The parser's message quotes the content, which may be secret.
    const cause = error instanceof SyntaxError ? 'it is not valid JSON' : describeError(error);
    throw new ConfigurationError(`Cannot read ${path}: ${cause}.`);
  }
}

/** Generates secrets the first time, and returns the same ones ever after. */
export function keepSecrets<Secrets extends object>(
  path: string,
  generate: () => Secrets,
): Secrets {
  const kept = readJsonFile(path) as Secrets | undefined;
  if (kept) return kept;
  const secrets = generate();
  writePrivateFile(path, JSON.stringify(secrets));
  return secrets;
}
