// `nx affected` is only as true as what each package.json declares.
import { readdirSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { basename } from 'node:path';
import { preProcessFile } from 'typescript';
import { at, foldersWith, read } from './fixtures/checkout';

const PROJECTS = ['apps', 'libs', 'tools'].flatMap((parent) => foldersWith(parent, 'src'));
const packageOf = (folder) => JSON.parse(read(folder, 'package.json'));

function importsOf(path) {
  return preProcessFile(read(path))
    .importedFiles.map(({ fileName }) => fileName)
    .filter((name) => !/^[.#]/.test(name) && !isBuiltin(name))
    .map((name) => /^(@[^/]+\/)?[^/]+/.exec(name)[0]);
}

test.each(PROJECTS)('%s declares what it imports, and only tests use devDependencies', (folder) => {
  const { dependencies = {}, devDependencies } = packageOf(folder);
  const forTests = { ...packageOf('.').devDependencies, ...devDependencies, ...dependencies };
  const undeclared = readdirSync(at(folder, 'src'), { recursive: true })
    .filter((file) => /\.tsx?$/.test(file))
    .flatMap((file) => {
      const declared = /\.spec\.ts$|\bfixtures\//.test(file) ? forTests : dependencies;
      const missing = importsOf(`${folder}/src/${file}`).filter((name) => !(name in declared));
      return missing.map((name) => `${file} imports ${name}`);
    });
  expect(undeclared).toEqual([]);
});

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
