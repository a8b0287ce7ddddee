// `nx affected` is only as true as what each package.json declares.
import { existsSync, readdirSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { preProcessFile } from 'typescript';
import { PROJECTS, at, foldersWith, read } from './fixtures/checkout';

const WITH_SOURCE = PROJECTS.filter((folder) => existsSync(at(folder, 'src')));
const packageOf = (folder) => JSON.parse(read(folder, 'package.json'));
const sourcesOf = (folder) =>
  readdirSync(at(folder, 'src'), { recursive: true }).filter((file) => /\.tsx?$/.test(file));

function importsOf(path) {
  return preProcessFile(read(path))
    .importedFiles.map(({ fileName }) => fileName)
    .filter((name) => !/^[.#]/.test(name) && !isBuiltin(name))
    .map((name) => /^(@[^/]+\/)?[^/]+/.exec(name)[0]);
}

test.each(WITH_SOURCE)(
  '%s declares what it imports, and only tests use devDependencies',
  (folder) => {
    const { dependencies = {}, devDependencies } = packageOf(folder);
    const forTests = { ...packageOf('.').devDependencies, ...devDependencies, ...dependencies };
    const undeclared = sourcesOf(folder).flatMap((file) => {
      const declared = /\.spec\.ts$|\bfixtures\//.test(file) ? forTests : dependencies;
      const missing = importsOf(`${folder}/src/${file}`).filter((name) => !(name in declared));
      return missing.map((name) => `${file} imports ${name}`);
    });
    expect(undeclared).toEqual([]);
  },
);

test('every area of routines is among the runtimeFiles of a lib or an app', () => {
  const named = PROJECTS.filter((folder) => !folder.startsWith('tools/')).flatMap(
    (folder) => packageOf(folder).nx.namedInputs?.runtimeFiles ?? [],
  );
  const unnamed = foldersWith('migrations', 'routines')
    .flatMap((dialect) => foldersWith(`${dialect}/routines`, '.'))
    .map((area) => `{workspaceRoot}/migrations/*/routines/${basename(area)}/**/*`)
    .filter((input) => !named.includes(input));
  expect(unnamed).toEqual([]);
});

test('no files import each other in a circle, even for types', () => {
  const importsByFile = new Map(
    WITH_SOURCE.flatMap((folder) => sourcesOf(folder).map((file) => join(folder, 'src', file))).map(
      (path) => [
        path.replace(/(\/index)?\.tsx?$/, ''),
        preProcessFile(read(path))
          .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
          .map(({ fileName }) => join(dirname(path), fileName).replace(/\/index$/, '')),
      ],
    ),
  );
  const circles = [];
  const done = new Set();
  function visit(file, trail) {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file].join(' > '));
    else if (!done.has(file)) importsByFile.get(file)?.forEach((to) => visit(to, [...trail, file]));
    done.add(file);
  }
  for (const file of importsByFile.keys()) visit(file, []);

  expect(importsByFile.size).toBeGreaterThan(500);
  expect(circles).toEqual([]);
});
