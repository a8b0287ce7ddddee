import { readJsonFile, writePrivateFile } from '@mailroom/local-services';
import { ConfigurationError } from '@mailroom/runtime';
import { shellWord } from '../terminal';
import type { DataDirectory } from './data-directory';
import { findHolder } from './directory-lock';
import type { StackKeys } from './keys';

/** stack.json. Outside programs read it, so names are added and never changed. */
export interface StackFile extends StackKeys {
  pid: number;
  apiUrl: string;
  processes: Record<string, { pid: number; operationsUrl: string; env: Record<string, string> }>;
  services: Record<string, { pid: number }>;
  owner: { databaseUrl: string; storageConnectionString: string };
}

export function writeStackFile(directory: DataDirectory, stack: StackFile): void {
  writePrivateFile(directory.stackFile, `${JSON.stringify(stack, null, 2)}\n`);
}

export function readRunningStack(directory: DataDirectory): StackFile {
  const stack = readJsonFile(directory.stackFile) as StackFile | undefined;
  if (stack && findHolder(directory)?.pid === stack.pid) return stack;
  throw new ConfigurationError(
    `No stack is running in ${directory.root}. ` +
      `Start one with: mailroom up --data-dir ${shellWord(directory.root)}`,
  );
}
