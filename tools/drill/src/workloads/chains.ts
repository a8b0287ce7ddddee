import { zipSync } from 'fflate';
import { childrenOnce, type Family } from '../checker/children';
import { numberOf, sha256 } from '../files';
import type { Scene } from '../scene';
import type { Workload } from './workload';

const EVERY = 12;
const RULE = {
  name: 'Drill: unpack',
  trigger: 'document_version.clean',
  when: { nameMatches: '*.zip' },
  steps: [{ type: 'run', kind: 'unpack' }],
};

interface Parent extends Omit<Family, 'children'> {
  workspaceId: string;
}

/** Uploads zips that a rule has unpacked, asks for some of them again, and deletes every fourth. */
export function chains(): Workload {
  const parents: Parent[] = [];
  return {
    async prepare({ stack, api }) {
      for (const { id } of stack.workspaces) await api.create(id, '/automations', RULE);
    },

    async act({ stack, api }, { workspaceId, file }, random) {
      const number = numberOf(file);
      // Where few uploads use features, more of those bring a zip.
      if (number % Math.ceil(EVERY / stack.plan.featuresEvery) > 0) return;
      // Two of one name, as only their bytes tell them apart. One is no text, which saves a sandbox.
      const files = Object.entries({
        'a/child.txt': Buffer.from(`${number} a`),
        'b/child.txt': Buffer.from(`${number} b\0\x01`),
      });
      const zip = Buffer.from(zipSync(Object.fromEntries(files)));
      const parentId = await api.create(workspaceId, `/documents?name=${number}.zip`, zip);

      const earlier = parents.length > 0 ? random.pick(parents.slice(-3)) : undefined;
      const packed = files.map(([, content]) => sha256(content));
      parents.push({ workspaceId, parentId, packed, deleted: false });
      if (earlier === undefined) return;
      const path = `/documents/${earlier.parentId}`;
      await api.insist(earlier.workspaceId, 'POST', `${path}/outputs/unpack`);
      if (parents.length % 4 > 0) return;
      earlier.deleted = true;
      await api.insist(earlier.workspaceId, 'DELETE', path);
    },

    async check(scene) {
      const families: Family[] = [];
      for (const parent of parents)
        families.push({ ...parent, children: await childrenOf(scene, parent) });
      return [...childrenOnce(scene.history, families)];
    },

    seen: () => ({ chains: parents.length }),
  };
}

async function childrenOf(
  { api }: Scene,
  { workspaceId, parentId }: Parent,
): Promise<Family['children']> {
  const list = await api.insist(workspaceId, 'GET', `/documents?parentId=${parentId}`);
  const { items } = JSON.parse(list.text) as { items: { id: string }[] };
  return Promise.all(
    items.map(async ({ id }) => {
      const { status, text } = await api.insist(workspaceId, 'GET', `/documents/${id}/content`);
      return { id, sha256: status === 200 ? sha256(Buffer.from(text)) : null };
    }),
  );
}
