import { installationRoot } from '@mailroom/local-services';
import { FsTree } from 'nx/src/generators/tree';
import generateWorker from './worker';

const on = ['document_version.clean'];

/** A tree keeps its changes in memory. */
const checkout = () => new FsTree(installationRoot(), false);

test.each([
  [{ on }, 'Name the worker'],
  ...['WordCount', 'a_b', '../api', '1st', 'a', 'a--b', 'a-', 'ab\n', 'é', 'a'.repeat(31)].map(
    (name) => [{ name, on }, 'cannot name a worker'],
  ),
  [{ name: 'tally-worker', on }, 'Leave "worker" out'],
  ...['uploads', 'scan-poison', 'main', 'module'].map((name) => [{ name, on }, 'is reserved']),
  [{ name: 'scan', on }, 'scan-worker runs that kind'],
  [{ name: 'trial' }, 'needs a fact'],
  [{ name: 'trial', on: ['clean'] }, '"clean" is no fact'],
  [{ name: 'trial', on, _: ['document.created'] }, '"document.created" is no fact'],
  [{ name: 'trial', on, output: 'xml' }, 'json or file'],
  [{ name: 'trial', on: ['document_version.blocked'], output: 'file' }, 'is ever served'],
])('%j is refused, with nothing written', async (options, reason) => {
  const tree = checkout();

  await expect(generateWorker(tree, options)).rejects.toThrow(reason);

  expect(tree.listChanges()).toEqual([]);
});

test.each([
  ['apps/other/manifest.json', '{"kinds": [{"kind": "one"}, {"kind": "trial"}]}'],
  ['apps/other/manifest.json', '{"containers": {"trial": ["write"]}}'],
  ['apps/trial-worker/notes.md', ''],
  ['libs/trial-worker/package.json', '{}'],
  ['docker/compose/apps/trial-worker.yaml', ''],
])('a name is taken by %s %s', async (path, content) => {
  const tree = checkout();
  tree.write(path, content);

  await expect(generateWorker(tree, { name: 'trial', on })).rejects.toThrow('trial is taken');

  expect(tree.listChanges().map((change) => change.path)).toEqual([path]);
});
