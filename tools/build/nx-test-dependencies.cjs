// An Nx plugin. Nx gives an import in a test the same edge as one in the source, so through the test
// kit every app would depend on every lib. This takes a project's devDependencies out of the graph,
// and makes them inputs of its tests alone.
const { readFileSync } = require('node:fs');
const { dirname, join } = require('node:path');

const NOT_PRODUCTION = ['**/*.spec.ts', '**/README.md'];

exports.createNodes = [
  '{apps,libs,libs/adapters,libs/domain,libs/substrate,tools}/*/package.json',
  (files, _options, { workspaceRoot }) => {
    const projects = files.map((file) => ({
      ...JSON.parse(readFileSync(join(workspaceRoot, file), 'utf8')),
      file,
      root: dirname(file),
    }));
    const among = (dependencies = {}) => projects.filter(({ name }) => name in dependencies);

    return projects.map(({ file, root, dependencies = {}, devDependencies }) => {
      const direct = among(devDependencies).filter(({ name }) => !(name in dependencies));
      // A Set visits what is added to it on the way.
      const all = new Set(direct);
      for (const used of all) for (const next of among(used.dependencies)) all.add(next);

      const project = {
        implicitDependencies: direct.map(({ nx }) => `!${nx.name}`),
        namedInputs: { testDependencies: [...all].flatMap(inputsOf) },
      };
      return [file, { projects: { [root]: project } }];
    });
  },
];

function inputsOf({ root, nx }) {
  return [
    `{workspaceRoot}/${root}/**/*`,
    ...NOT_PRODUCTION.map((pattern) => `!{workspaceRoot}/${root}/${pattern}`),
    ...(nx.namedInputs?.runtimeFiles ?? []),
  ];
}
