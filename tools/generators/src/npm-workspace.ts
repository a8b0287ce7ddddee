import { execFileSync } from 'node:child_process';
import { readJson, updateJson, writeJson, type Tree } from '@nx/devkit';

interface Package {
  version: string;
  dependencies: Record<string, string>;
}

interface Lockfile {
  packages: Record<string, { dependencies?: object; devDependencies?: object }>;
}

/** Writes the app's package.json, and locks it as npm would, so that `npm ci` goes on working. */
export function addNpmWorkspace(tree: Tree, app: string): void {
  const root = `apps/${app}`;
  const name = `@mailroom/${app}`;
  const runtime = readJson<Package>(tree, 'libs/substrate/worker/package.json');
  const identity = { name, version: runtime.version };
  // All are installed already, so the next install needs no network.
  const needs = {
    dependencies: {
      '@mailroom/worker': '*',
      '@nestjs/common': runtime.dependencies['@nestjs/common'],
    },
    devDependencies: { '@mailroom/testing': '*' },
  };
  const targets = { lint: {}, test: {}, build: {} };
  const nx = { name: app, tags: ['layer:app'], projectType: 'application', targets };
  writeJson(tree, `${root}/package.json`, { ...identity, private: true, ...needs, nx });

  updateJson<{ packages: object }>(tree, 'package-lock.json', (lockfile) => {
    const packages = Object.entries({
      ...lockfile.packages,
      [root]: { ...identity, ...needs },
      [`node_modules/${name}`]: { resolved: root, link: true },
    });
    packages.sort(([a], [b]) => a.localeCompare(b, 'en'));
    return { ...lockfile, packages: Object.fromEntries(packages) };
  });
}

/** Returns whether the app had added packages, which may now be locked for nobody. */
export function removeNpmWorkspace(tree: Tree, app: string): boolean {
  const root = `apps/${app}`;
  const isItsOwn = (path: string): boolean =>
    path === root || path.startsWith(`${root}/`) || path === `node_modules/@mailroom/${app}`;

  const { packages } = readJson<Lockfile>(tree, 'package-lock.json');
  const { dependencies, devDependencies } = packages[root] ?? {};
  // The second is npm's record of what it has installed.
  for (const file of ['package-lock.json', 'node_modules/.package-lock.json']) {
    if (!tree.exists(file) || !(root in readJson<Lockfile>(tree, file).packages)) continue;
    updateJson<Lockfile>(tree, file, (lockfile) => {
      const others = Object.entries(lockfile.packages).filter(([path]) => !isItsOwn(path));
      return { ...lockfile, packages: Object.fromEntries(others) };
    });
  }
  return Object.keys({ ...dependencies, ...devDependencies }).some(
    (name) => !name.startsWith('@mailroom/') && name !== '@nestjs/common',
  );
}

/** npm knows which packages nothing else needs. It asks no registry for this. */
export function pruneLockfile(checkout: string): void {
  const options = [
    '--package-lock-only',
    '--offline',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
  ];
  execFileSync('npm', ['install', ...options], {
    cwd: checkout,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
}
