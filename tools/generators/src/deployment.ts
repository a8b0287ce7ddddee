import { join } from 'node:path';
import { generateFiles, type Tree } from '@nx/devkit';

export function deploymentPaths(app: string): string[] {
  return [`docker/compose/apps/${app}.yaml`, `docker/kubernetes/apps/${app}`];
}

export function addDeployment(tree: Tree, app: string): void {
  generateFiles(tree, join(__dirname, '../templates/docker'), 'docker', { app });
  addToList(tree, 'docker/compose.yaml', '  - compose/apps/', `${app}.yaml`);
  addToList(tree, 'docker/kubernetes/kustomization.yaml', '  - apps/', app);
}

/** Edits the YAML as text, which keeps its comments. The entries stay in order. */
function addToList(tree: Tree, path: string, prefix: string, name: string): void {
  const lines = (tree.read(path, 'utf8') ?? '').split(/\r?\n/);
  const entry = prefix + name;
  if (lines.includes(entry)) return;

  const last = lines.findLastIndex((line) => line.startsWith(prefix));
  if (last < 0) throw new Error(`${path} lists no app as "${prefix}…", so none can be added.`);
  const next = lines.findIndex((line) => line.startsWith(prefix) && line > entry);
  tree.write(path, lines.toSpliced(next < 0 ? last + 1 : next, 0, entry).join('\n'));
}
