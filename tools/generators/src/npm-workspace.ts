import { readJson, updateJson, writeJson, type Tree } from '@nx/devkit';

interface Package {
  version: string;
  dependencies: Record<string, string>;
}

/** Writes the app's package.json, and locks it as npm would, so that `npm ci` goes on working. */
export function addNpmWorkspace(tree: Tree, app: string): void {
  const [root, name] = [`apps/${app}`, `@mailroom/${app}`];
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
