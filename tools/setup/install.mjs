import { isDeepStrictEqual } from 'node:util';
import { readJson, workspaces } from './checkout.mjs';
import { run } from './run.mjs';

const OPTIONS = [
  '--include=dev',
  // No dependency needs its install script, and our own `prepare` would start this set-up again.
  '--ignore-scripts',
  '--no-audit',
  '--no-fund',
  '--loglevel=error',
];

// An outer `npm install --global` or `npm pack --dry-run` hands these down.
const OUTER_OPTIONS = /^npm_config_(global|location|prefix|install_links|dry_run|omit)$/i;

export async function installIfStale() {
  const command = neededCommand();
  if (!command) return;
  const env = Object.entries(process.env).filter(([name]) => !OUTER_OPTIONS.test(name));
  await run('Installing dependencies', 'npm', [...command, ...OPTIONS], Object.fromEntries(env));
}

function neededCommand() {
  const locked = readJson('package-lock.json')?.packages;
  if (!locked || !coversEveryWorkspace(locked)) return ['install'];
  // npm's own record of what it last put in node_modules.
  const installed = readJson('node_modules/.package-lock.json')?.packages;
  if (!installed) return ['ci'];
  return isInstalled(locked, installed) ? undefined : ['install', '--no-save'];
}

function coversEveryWorkspace(locked) {
  return ['', ...workspaces()].every((folder) => {
    const manifest = readJson(`${folder || '.'}/package.json`);
    const agrees = (field) => isDeepStrictEqual(manifest[field] ?? {}, locked[folder][field] ?? {});
    return folder in locked && agrees('dependencies') && agrees('devDependencies');
  });
}

function isInstalled(locked, installed) {
  return Object.entries(locked)
    .filter(([path]) => path.includes('node_modules/'))
    .every(([path, wanted]) =>
      path in installed
        ? installed[path].version === wanted.version
        : wanted.optional || wanted.devOptional,
    );
}
