import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';

const readPackage = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

/** The WebAssembly and data that a project, or a lib that it names, lists as `sandboxFiles`. */
export function sandboxFiles(project) {
  const libs = Object.keys(readPackage(project).dependencies ?? {})
    .filter((name) => name.startsWith('@mailroom/'))
    .map((name) => join('node_modules', name));
  return [project, ...libs].flatMap((owner) =>
    (readPackage(owner).sandboxFiles ?? []).map((file) => locate(file, owner)),
  );
}

/**
 * What the libs among a bundle's inputs list as `shippedFiles`: pairs of a name and its source.
 * An entry names one file, or is a folder that maps patterns of dependencies to patterns of their files.
 */
export function shippedFiles(inputs) {
  const libs = new Set(inputs.flatMap((input) => /^libs\/.+?(?=\/src\/)/.exec(input) ?? []));
  return [...libs].flatMap((lib) =>
    Object.entries(readPackage(lib).shippedFiles ?? {}).flatMap(([name, source]) =>
      typeof source === 'string'
        ? [[name, locate(source, lib)]]
        : matchingFiles(source, lib).map((file) => [join(name, file), locate(file, lib)]),
    ),
  );
}

function matchingFiles(patterns, owner) {
  const dependencies = Object.keys(readPackage(owner).dependencies);
  return Object.entries(patterns).flatMap(([packages, files]) =>
    dependencies
      .filter((name) => new RegExp(packages).test(name))
      .flatMap((name) =>
        readdirSync(locate(name, owner), { recursive: true })
          .filter((file) => new RegExp(files).test(file))
          .map((file) => join(name, file)),
      ),
  );
}

// Not require.resolve: a package's `exports` seldom list such files.
function locate(file, owner) {
  const folders = createRequire(resolve(owner, 'package.json')).resolve.paths(file);
  const path = folders.map((folder) => join(folder, file)).find((each) => existsSync(each));
  if (path === undefined) throw new Error(`${owner} lists ${file}, which is not installed.`);
  return path;
}
