import { existsSync, mkdirSync, readFileSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { writePrivateFile } from '@mailroom/local-services';

/** Each app's variables, by the app's name. */
export type Environments = Record<string, Record<string, string>>;

export const envFile = (folder: string, app: string): string => join(folder, `${app}.env`);

export function readEnvFiles(folder: string): Environments {
  const files = existsSync(folder) ? readdirSync(folder) : [];
  return Object.fromEntries(
    files
      .filter((file) => file.endsWith('.env'))
      .map((file) => [basename(file, '.env'), parse(readFileSync(join(folder, file), 'utf8'))]),
  );
}

export function writeEnvFiles(folder: string, environments: Environments): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const [app, environment] of Object.entries(environments)) {
    // No quotes: `docker --env-file` and kubectl would keep them as part of the value.
    const lines = Object.entries(environment).map(([name, value]) => `${name}=${value}\n`);
    writePrivateFile(envFile(folder, app), lines.join(''));
  }
}

function parse(text: string): Record<string, string> {
  const matches = [...text.matchAll(/^(\w+)=(.*)$/gm)];
  return Object.fromEntries(matches.map(([, name = '', value = '']) => [name, value]));
}
