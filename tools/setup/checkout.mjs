import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** A path in the checkout. */
export const at = (...parts) => join(ROOT, ...parts);

export function readJson(path) {
  return existsSync(at(path)) ? JSON.parse(readFileSync(at(path), 'utf8')) : undefined;
}

/** The npm workspaces, such as `apps/api`. */
export function workspaces() {
  return readJson('package.json')
    .workspaces.map((pattern) => pattern.replace('/*', ''))
    .filter((parent) => existsSync(at(parent)))
    .flatMap((parent) => readdirSync(at(parent)).map((name) => `${parent}/${name}`))
    .filter((folder) => existsSync(at(folder, 'package.json')))
    .sort();
}
